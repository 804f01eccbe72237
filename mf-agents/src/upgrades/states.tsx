import { ArrowSyncRegular } from '@fluentui/react-icons/svg/arrow-sync';
import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { ClockRegular } from '@fluentui/react-icons/svg/clock';
import { DismissCircleRegular } from '@fluentui/react-icons/svg/dismiss-circle';
import { PauseCircleRegular } from '@fluentui/react-icons/svg/pause-circle';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import type { RolloutHostState, RolloutState } from '@redoubt/shared-contracts/rollouts';
import { Status, type Tone } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

interface Look {
  label: string;
  tone: Tone;
  icon: ReactElement;
}

export const ROLLOUT_STATES: Record<RolloutState, Look> = {
  running: { label: 'Running', tone: 'neutral', icon: <ArrowSyncRegular /> },
  paused: { label: 'Paused', tone: 'caution', icon: <PauseCircleRegular /> },
  halted: { label: 'Halted', tone: 'warning', icon: <WarningFilled /> },
  done: { label: 'Done', tone: 'good', icon: <CheckmarkCircleFilled /> },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: <DismissCircleRegular /> },
};

/** In the order in which a bar draws them. */
export const HOST_STATES: Record<RolloutHostState, Look> = {
  upgraded: { label: 'Upgraded', tone: 'good', icon: <CheckmarkCircleFilled /> },
  failed: { label: 'Failed', tone: 'warning', icon: <WarningFilled /> },
  skipped: { label: 'Skipped', tone: 'neutral', icon: <DismissCircleRegular /> },
  upgrading: { label: 'Upgrading', tone: 'neutral', icon: <ArrowSyncRegular /> },
  waiting: { label: 'Waiting', tone: 'neutral', icon: <ClockRegular /> },
};

export function StateMark({ label, tone, icon }: Look): ReactElement {
  return (
    <Status tone={tone} icon={icon}>
      {label}
    </Status>
  );
}

export function optionsOf<State extends string>(
  states: Record<State, Look>,
): { value: State; label: string }[] {
  return (Object.keys(states) as State[]).map((value) => ({ value, label: states[value].label }));
}
