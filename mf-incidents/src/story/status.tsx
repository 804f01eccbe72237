import { ArchiveRegular } from '@fluentui/react-icons/svg/archive';
import { ClockRegular } from '@fluentui/react-icons/svg/clock';
import { ClockAlarmFilled } from '@fluentui/react-icons/svg/clock-alarm';
import { EyeRegular } from '@fluentui/react-icons/svg/eye';
import { ShieldCheckmarkFilled } from '@fluentui/react-icons/svg/shield-checkmark';
import { SparkleFilled } from '@fluentui/react-icons/svg/sparkle';
import type { Incident, IncidentState } from '@redoubt/shared-contracts/incidents';
import { usePreferences } from '@redoubt/shared-ui';
import { formatDuration, formatExact, Status, type Tone } from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { useNow } from './use-now';

export const STATES: Record<IncidentState, { label: string; tone: Tone; icon: ReactElement }> = {
  new: { label: 'New', tone: 'warning', icon: <SparkleFilled /> },
  acknowledged: { label: 'Acknowledged', tone: 'neutral', icon: <EyeRegular /> },
  contained: { label: 'Contained', tone: 'good', icon: <ShieldCheckmarkFilled /> },
  closed: { label: 'Closed', tone: 'neutral', icon: <ArchiveRegular /> },
};

export function State({ state }: { state: IncidentState }): ReactElement {
  const { label, ...look } = STATES[state];
  return <Status {...look}>{label}</Status>;
}

/** For the target that is running. */
export function TimeLeft({ incident: { due_at, due_for } }: { incident: Incident }): ReactNode {
  const now = useNow();
  const { timeZone } = usePreferences();
  if (!due_at) return null;
  const left = Date.parse(due_at) - now;
  return (
    <Status
      tone={left < 0 ? 'warning' : 'neutral'}
      icon={left < 0 ? <ClockAlarmFilled /> : <ClockRegular />}
      title={`Due ${formatExact(due_at, timeZone)}`}
    >
      {formatDuration(Math.abs(left))} {left < 0 ? 'late' : 'left'} to {due_for}
    </Status>
  );
}
