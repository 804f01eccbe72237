import type { RolloutCounts, RolloutHostState } from '@redoubt/shared-contracts/rollouts';
import { tokens } from '@redoubt/shared-ui';
import { formatCount } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import styled from 'styled-components';
import { HOST_STATES } from './states';

const COLOURS: Record<RolloutHostState, string> = {
  upgraded: tokens.colorStatusSuccessForeground1,
  failed: tokens.colorStatusWarningBackground3,
  skipped: tokens.colorNeutralForeground4,
  upgrading: tokens.colorCompoundBrandBackground,
  waiting: tokens.colorNeutralStroke2,
};

const Track = styled.div`
  display: flex;
  gap: 2px;
  height: 10px;
  overflow: hidden;
  border-radius: ${tokens.borderRadiusCircular};
  forced-color-adjust: none;

  /* One failure among thousands of hosts must still show. */
  > div {
    min-width: 6px;
    transition: flex-grow ${tokens.durationSlow};
  }
`;

const statesIn = (counts: RolloutCounts): RolloutHostState[] =>
  (Object.keys(HOST_STATES) as RolloutHostState[]).filter((state) => counts[state] > 0);

export const hostsIn = (counts: RolloutCounts): number =>
  statesIn(counts).reduce((sum, state) => sum + counts[state], 0);

/** "12 upgraded, 1 failed, 30 waiting". */
export function describeCounts(counts: RolloutCounts): string {
  const parts = statesIn(counts).map((state) => `${formatCount(counts[state])} ${state}`);
  return parts.join(', ') || 'No hosts';
}

export function ProgressBar({
  label,
  counts,
}: {
  label: string;
  counts: RolloutCounts;
}): ReactElement {
  const text = describeCounts(counts);
  return (
    <Track
      role="progressbar"
      aria-label={label}
      aria-valuenow={counts.upgraded + counts.failed + counts.skipped}
      aria-valuemax={hostsIn(counts)}
      aria-valuetext={text}
      title={text}
    >
      {statesIn(counts).map((state) => (
        <div key={state} style={{ flexGrow: counts[state], background: COLOURS[state] }} />
      ))}
    </Track>
  );
}
