import type { AgentVersions } from '@redoubt/shared-contracts/agents';
import { AppLink, Muted } from '@redoubt/shared-ui';
import { plural } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

/** What is on offer, and how many agents are behind it. */
export function Versions({
  offered,
  outdated,
}: Pick<AgentVersions, 'offered'> & { outdated: number }): ReactElement {
  return (
    <Muted as="p">
      This server offers agent {offered}.{' '}
      {outdated ? (
        <AppLink inline to="/agents?condition=outdated">
          {plural(outdated, 'agent is', 'agents are')} older.
        </AppLink>
      ) : (
        'No agent is older.'
      )}
    </Muted>
  );
}
