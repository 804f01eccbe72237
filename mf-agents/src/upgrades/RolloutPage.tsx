import type { AgentRollout } from '@redoubt/shared-contracts/rollouts';
import {
  AppLink,
  Callout,
  Caption,
  Loaded,
  Stack,
  tokens,
  useLocation,
  useOrganization,
} from '@redoubt/shared-ui';
import { Page, plural, Time, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import styled from 'styled-components';
import { describeCounts, hostsIn, ProgressBar } from './Progress';
import { RolloutActions } from './RolloutActions';
import { RolloutHosts } from './RolloutHosts';
import { ROLLOUT_STATES, StateMark } from './states';

const Stages = styled.ol`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr));
  gap: ${tokens.spacingVerticalS} ${tokens.spacingHorizontalL};
  margin: 0;
  padding: 0;
  list-style: none;

  li {
    display: flex;
    flex-direction: column;
    gap: ${tokens.spacingVerticalXS};
  }

  [aria-current] > :first-child {
    font-weight: ${tokens.fontWeightSemibold};
  }
`;

/** What happens next, where the bars do not say. */
function Outlook({ rollout }: { rollout: AgentRollout }): ReactNode {
  const { state, reason, stage, next_stage_at, skip_rest_at } = rollout;
  if (state === 'halted') {
    return (
      <Callout intent="warning" title="The rollout has halted.">
        {reason} No further host is upgraded until{' '}
        {rollout.can_control ? 'it is resumed' : 'an admin where it was started resumes it'}.
      </Callout>
    );
  }
  if (reason) return <Callout>{reason}</Callout>;
  if (skip_rest_at) {
    return (
      <Callout>
        The hosts that are left are offline or under attack. They have until{' '}
        <Time value={skip_rest_at} exact />.
      </Callout>
    );
  }
  return (
    next_stage_at && (
      <Callout>
        Stage {stage} is through. If its hosts stay well, stage {stage + 1} begins on{' '}
        <Time value={next_stage_at} exact />.
      </Callout>
    )
  );
}

function Summary({ rollout }: { rollout: AgentRollout }): ReactElement {
  const { hosts, stages, stage, ended_at } = rollout;
  return (
    <Stack style={{ flex: 'none', marginBlock: tokens.spacingVerticalS }}>
      <Stack $gap="small">
        <strong role="status">
          {plural(hostsIn(hosts), 'host')}: {describeCounts(hosts)}
        </strong>
        <ProgressBar label="All stages" counts={hosts} />
      </Stack>
      {stages.length > 1 && (
        <Stages aria-label="Stages">
          {stages.map((counts, index) => {
            const isCurrent = !ended_at && index + 1 === stage;
            return (
              <li key={index} aria-current={isCurrent ? 'step' : undefined}>
                <span>
                  Stage {index + 1}
                  {isCurrent && ' (current)'}
                </span>
                {hostsIn(counts) > 0 && (
                  <ProgressBar label={`Stage ${index + 1}`} counts={counts} />
                )}
                <Caption>{describeCounts(counts)}</Caption>
              </li>
            );
          })}
        </Stages>
      )}
    </Stack>
  );
}

function Description({ rollout }: { rollout: AgentRollout }): ReactElement {
  const { name, organization_type } = useOrganization();
  const { started_by, started_at, at_once, allowed_failures } = rollout;
  return (
    <>
      Started by {started_by}, <Time value={started_at} />. Up to {plural(at_once, 'host')} at once;
      it halts{' '}
      {allowed_failures
        ? `after more than ${plural(allowed_failures, 'failure')}`
        : 'at the first failure'}
      . {organization_type === 'client' && `The figures are those of ${name}. `}
      <AppLink inline to="/agents/upgrades">
        All rollouts
      </AppLink>
    </>
  );
}

export function RolloutPage(): ReactElement {
  const entity_id = useLocation().pathname.split('/')[3] ?? '';
  const source = useRead(
    {
      path: '/rollouts/{entity_id}',
      params: { entity_id },
      query: { scope: 'managed' },
      quiet: true,
    },
    ['rollout'],
    { refetchOnMount: true },
  );
  const rollout = source.data;
  return (
    <Page
      title={rollout ? `Rollout of ${rollout.version}` : 'Rollout'}
      summary={rollout && <StateMark {...ROLLOUT_STATES[rollout.state]} />}
      description={rollout && <Description rollout={rollout} />}
      actions={rollout && <RolloutActions rollout={rollout} />}
    >
      <Loaded source={source} failed="The rollout could not be loaded">
        {(loaded) => (
          <>
            <Outlook rollout={loaded} />
            <Summary rollout={loaded} />
            <RolloutHosts rollout={loaded} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
