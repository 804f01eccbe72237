import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { ClockRegular } from '@fluentui/react-icons/svg/clock';
import type { DamageRecovery } from '@redoubt/shared-contracts/damage';
import { Caption } from '@redoubt/shared-ui';
import { formatCount, plural, Status } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Line, Lines } from '../../data';

interface DrillStepsProps {
  recovery: DamageRecovery;
  hasRestoreRun: boolean;
}

/** How far a drill has come, by what its host has reported. */
export function DrillSteps({ recovery, hasRestoreRun }: DrillStepsProps): ReactElement {
  const { files, restored } = recovery;
  const steps: [name: string, isDone: boolean, detail: string][] = [
    ['Damage', true, `It hit ${plural(files, 'file')} of its own.`],
    ['Alert', true, 'The agent detected it.'],
  ];
  const restoring: typeof steps = [
    ['Restore', hasRestoreRun, hasRestoreRun ? 'The agent ran one.' : 'None has been reported.'],
    [
      'Verified',
      restored === files,
      `${formatCount(restored)} of ${formatCount(files)} are back, with their original hashes.`,
    ],
  ];
  // A Windows agent keeps no copies, so its drill ends with the alert.
  if (!recovery.reasons.some(({ code }) => code === 'windows_agent')) steps.push(...restoring);
  return (
    <Lines aria-label="Steps of the drill">
      {steps.map(([name, isDone, detail]) => (
        <Line key={name} style={{ flexWrap: 'nowrap' }}>
          <span style={{ flex: '0 0 6.75rem' }}>
            <Status
              tone={isDone ? 'good' : 'neutral'}
              icon={isDone ? <CheckmarkCircleFilled /> : <ClockRegular />}
            >
              {name}
            </Status>
          </span>
          <Caption>{detail}</Caption>
        </Line>
      ))}
    </Lines>
  );
}
