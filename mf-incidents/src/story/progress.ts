/** Where each host stands, by what its commands really did. */
import type { RecoveryCounts } from '@redoubt/shared-contracts/damage';
import type { IncidentDamage } from '@redoubt/shared-contracts/incident-report';
import type {
  ContainedBy,
  IncidentDetails,
  IncidentHost,
  IncidentResponse,
} from '@redoubt/shared-contracts/incidents';
import { obstacleOf } from '@redoubt/shared-screens/triage';
import { formatCount, plural } from '@redoubt/shared-ui/workbench';

/** `ready`: a command would help. `manual`: only a person can do it. `none`: there is nothing to do. */
export type Stage = 'done' | 'waiting' | 'ready' | 'failed' | 'manual' | 'none';

export interface Step {
  stage: Stage;
  text: string;
}

export interface HostProgress {
  host: IncidentHost;
  contained: Step;
  /** Undefined until the damage is known. */
  restored: Step | undefined;
  files: RecoveryCounts | undefined;
  lastRestore: IncidentResponse | undefined;
}

const CONTAINED_BY: Record<Exclude<ContainedBy, 'tick'>, string> = {
  suspended: 'Suspended',
  killed: 'Killed',
  ended: 'The process had ended',
  isolated: 'Isolated',
  harmless: 'Dismissed as harmless',
};

const isOpen = ({ state }: IncidentResponse): boolean =>
  ['pending', 'delivered', 'running'].includes(state);

function failureOf(response: IncidentResponse | undefined): Step | undefined {
  if (response?.state === 'expired')
    return { stage: 'failed', text: 'The agent did not answer in time.' };
  return response?.state === 'failed'
    ? { stage: 'failed', text: response.result ?? 'It failed.' }
    : undefined;
}

function waitingFor({ status }: IncidentHost, doing: string): Step {
  return {
    stage: 'waiting',
    text: status === 'online' ? doing : 'Waiting for the agent, which is not online',
  };
}

function containmentOf(host: IncidentHost, responses: IncidentResponse[]): Step {
  const { contained_at, contained_by, isolated_until, ticks } = host;
  if (contained_at) {
    const ways = contained_by.map((by) =>
      by === 'tick' ? `Ticked by ${ticks.contained?.by ?? 'hand'}` : CONTAINED_BY[by],
    );
    return {
      stage: 'done',
      text: [...new Set([...ways, ...(isolated_until ? ['Isolated'] : [])])].join('; '),
    };
  }
  const stops = responses.filter(({ command_type }) =>
    ['suspend', 'kill', 'isolate'].includes(command_type),
  );
  if (stops.some(isOpen)) return waitingFor(host, 'Containing…');
  const lastOf = (type: string): IncidentResponse | undefined =>
    stops.findLast(({ command_type }) => command_type === type);
  const failure =
    (host.running_processes > 0 && failureOf(lastOf('suspend'))) ||
    (host.needs_isolation && failureOf(lastOf('isolate')));
  if (failure) return failure;
  const obstacle = obstacleOf(host, true);
  if (obstacle) return { stage: 'manual', text: obstacle };
  const text =
    host.running_processes > 0
      ? `${plural(host.running_processes, 'process', 'processes')} may still run${isolated_until ? ', though it is isolated' : ''}`
      : (host.needs_isolation ?? 'Not contained');
  return { stage: 'ready', text };
}

function restorationOf(
  host: IncidentHost,
  { files, restorable, restored }: RecoveryCounts,
  last: IncidentResponse | undefined,
  hasGap: boolean,
): Step {
  const share = `${formatCount(restored)} of ${formatCount(files)} restored`;
  if (files > 0 && restored === files) return { stage: 'done', text: share };
  if (host.ticks.restored) return { stage: 'done', text: `Ticked by ${host.ticks.restored.by}` };
  if (last && isOpen(last)) return waitingFor(host, `Restoring: ${share}`);
  if (restorable > 0)
    return (
      failureOf(last) ?? {
        stage: 'ready',
        text: `${formatCount(restorable)} of ${formatCount(files)} can be restored`,
      }
    );
  if (files > 0)
    return { stage: 'manual', text: `Restore ${plural(files - restored, 'file')} from backup` };
  return hasGap
    ? { stage: 'manual', text: 'No file is named, but the list may be incomplete' }
    : { stage: 'none', text: 'No damaged file is known' };
}

export function progressOf(
  { hosts, responses }: IncidentDetails,
  damage: IncidentDamage | undefined,
): HostProgress[] {
  const counts = new Map(damage?.hosts.map((each) => [each.agent_id, each]));
  const withGaps = new Set(damage?.gaps.map(({ agent_id }) => agent_id));
  return hosts.map((host) => {
    const own = responses.filter(({ agent_id }) => agent_id === host.agent_id);
    const files = damage && (counts.get(host.agent_id) ?? { files: 0, restorable: 0, restored: 0 });
    const lastRestore = own.findLast(({ command_type }) => command_type === 'restore_files');
    const restored = files && restorationOf(host, files, lastRestore, withGaps.has(host.agent_id));
    return { host, contained: containmentOf(host, own), restored, files, lastRestore };
  });
}
