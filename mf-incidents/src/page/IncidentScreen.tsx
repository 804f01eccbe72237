import { SearchRegular } from '@fluentui/react-icons/svg/search';
import { AppLink, EmptyState, Loaded, toFailure, useOrganization } from '@redoubt/shared-ui';
import { Page, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useIncidentId } from '../story/use-incident-id';
import { IncidentPage } from './IncidentPage';

/** A command that expires, and an agent that falls silent, do so by the clock alone. */
const POLLING = { everyMs: 60_000 };

export function IncidentScreen(): ReactElement {
  const entity_id = useIncidentId();
  const { name } = useOrganization();
  const source = useRead(
    {
      path: '/incidents/{entity_id}',
      params: { entity_id },
      query: { scope: 'managed' },
      quiet: true,
    },
    ['incident', 'command', 'agent'],
    POLLING,
  );
  const isAbsent = !!source.error && [400, 404].includes(toFailure(source.error).status);
  if (source.data && !isAbsent)
    return <IncidentPage key={entity_id} incident={source.data} source={source} />;
  return (
    <Page title="Incident">
      {isAbsent ? (
        <EmptyState
          icon={<SearchRegular />}
          title={`${name} has no such incident`}
          actions={
            <AppLink to="/incidents" button="primary">
              See its incidents
            </AppLink>
          }
        >
          It may be another customer's, or older than alerts are kept.
        </EmptyState>
      ) : (
        <Loaded source={source} failed="The incident could not be loaded">
          {() => null}
        </Loaded>
      )}
    </Page>
  );
}
