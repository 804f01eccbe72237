import type { RolloutPreview } from '@redoubt/shared-contracts/rollouts';
import { Callout, Muted, Stack } from '@redoubt/shared-ui';
import { formatCount, plural } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Line, Lines, useScope } from '../../data';

/** How many hosts a rollout would take, in which stages, and why it would leave out the others. */
export function UpgradePreview({ preview }: { preview: RolloutPreview }): ReactElement {
  const { version, refusal, included, not_ready, stages, left_out } = preview;
  const hasCustomers = useScope() === 'managed';
  if (refusal) return <Callout intent="warning">{refusal}</Callout>;
  return (
    <Stack $gap="small">
      <span role="status">
        <strong>
          {included ? plural(included, 'host') : 'No host'} can be upgraded to {version}.
        </strong>
        {not_ready > 0 &&
          ` ${formatCount(not_ready)} must wait for now, being offline or under attack.`}
      </span>
      <Lines>
        {stages.length > 1 &&
          stages.map(({ hosts, organizations }, index) => (
            <Line key={index}>
              <span>
                Stage {index + 1}: {plural(hosts, 'host')}
                {hasCustomers && ` of ${plural(organizations, 'customer')}`}
              </span>
            </Line>
          ))}
        {left_out.map(({ reason, hosts }) => (
          <Line key={reason}>
            <span>
              {formatCount(hosts)} left out: <Muted>{reason}</Muted>
            </span>
          </Line>
        ))}
      </Lines>
    </Stack>
  );
}
