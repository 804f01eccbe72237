import type { AgentCopies } from '@redoubt/shared-contracts/agents';
import { WINDOWS, WINDOWS_NO_COPIES } from '@redoubt/shared-contracts/windows';
import type { Row } from '../../core/database/tables';

const EMPTY_STORE = { used_bytes: 0, held_bytes: 0, budget_bytes: 0 };

/** `isWanted` is the host's `keep_copies`, which the agent may not have received yet. */
export function copiesOf(
  agent: Pick<Row<'agents'>, 'source' | 'platform' | 'revoked_at' | 'coverage' | 'copies'>,
  isWanted: boolean,
): AgentCopies | null {
  const { source, revoked_at, coverage, copies } = agent;
  if (source !== 'agent') return { ...EMPTY_STORE, state: 'no_agent' };
  if (revoked_at || !coverage) return null;
  if (agent.platform === WINDOWS)
    return { ...EMPTY_STORE, state: isWanted ? 'unavailable' : 'off', problem: WINDOWS_NO_COPIES };
  if (!copies) return { ...EMPTY_STORE, state: 'too_old' };
  if (copies.state === 'on') return { ...copies, state: 'on' };
  if (!isWanted) return { ...copies, state: 'off', problem: undefined };
  const isStarting = copies.state === 'off' || copies.state === 'starting';
  return { ...copies, state: isStarting ? 'starting' : 'unavailable' };
}
