import { AlertRegular } from '@fluentui/react-icons/svg/alert';
import { EyeRegular } from '@fluentui/react-icons/svg/eye';
import { PlugDisconnectedRegular } from '@fluentui/react-icons/svg/plug-disconnected';
import { ShieldCheckmarkFilled } from '@fluentui/react-icons/svg/shield-checkmark';
import type { Agent } from '@redoubt/shared-contracts/agents';
import type { ProtectionGap, ProtectionState } from '@redoubt/shared-contracts/protection';
import { PROTECTION_NAMES } from '@redoubt/shared-contracts/protection-names';
import { isWindowsAgent } from '@redoubt/shared-contracts/windows';
import { Caption, Muted } from '@redoubt/shared-ui';
import { Status, type Tone } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

const STYLES: Record<ProtectionState, { tone: Tone; icon: ReactElement }> = {
  protected: { tone: 'good', icon: <ShieldCheckmarkFilled /> },
  alert_only: { tone: 'caution', icon: <AlertRegular /> },
  monitor_only: { tone: 'neutral', icon: <EyeRegular /> },
  dark: { tone: 'warning', icon: <PlugDisconnectedRegular /> },
};

const GAPS: Record<ProtectionGap, string> = {
  offline: 'Its agent is not reporting.',
  cannot_stop_processes:
    'Its agent cannot name or stop the process behind a write. That takes root.',
  lost_coverage: 'Its agent does not see all that it should watch.',
  alert_only_mode: 'It is in alert-only mode.',
};

const UNCONFIRMED = 'Its agent has not yet confirmed that it is out of alert-only mode.';

const WITHOUT_ETW =
  'Without ETW its agent can only guess the process behind a write, and stops none by itself. An analyst can.';

function reasonOf(gap: ProtectionGap, agent: Agent): string {
  if (gap === 'cannot_stop_processes' && isWindowsAgent(agent)) return WITHOUT_ETW;
  const isUnconfirmed = !agent.alert_only_mode && !agent.policy_applied;
  return gap === 'alert_only_mode' && isUnconfirmed ? UNCONFIRMED : GAPS[gap];
}

interface ProtectionProps {
  agent: Agent;
  /** Shows why it is not protected as text, not only as a tooltip. */
  explained?: boolean;
}

export function Protection({ agent, explained }: ProtectionProps): ReactElement {
  if (!agent.protection) return <Muted>None</Muted>;
  if (agent.same_host_as)
    return (
      <Muted title="This machine also has an agent, and is counted there.">By its agent</Muted>
    );
  const reasons = agent.protection_gaps.map((gap) => reasonOf(gap, agent)).join(' ');
  return (
    <>
      <Status {...STYLES[agent.protection]} title={reasons}>
        {PROTECTION_NAMES[agent.protection]}
      </Status>
      {explained && reasons && <Caption as="div">{reasons}</Caption>}
    </>
  );
}
