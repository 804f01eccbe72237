/** The ways from an alert to its incident. */
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type { Incident } from '@redoubt/shared-contracts/incidents';
import { AppLink, Button, Loaded } from '@redoubt/shared-ui';
import { Dialog, printable, useRead, type Read } from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { ContainDialog } from './ContainDialog';

function useIncidentsOf({
  entity_id: alert_id,
  organization_id: organization,
  drill,
}: AlertGroup): Read<Incident[]> {
  return useRead(!drill && { path: '/incidents', organization, query: { alert_id }, quiet: true }, [
    'incident',
  ]);
}

export function IncidentLink({ group }: { group: AlertGroup }): ReactNode {
  const incident = useIncidentsOf(group).data?.[0];
  if (!incident) return null;
  return (
    <span>
      Part of{' '}
      <AppLink inline to={`/incidents/${incident.entity_id}`}>
        incident #{incident.number}: {printable(incident.title)}
      </AppLink>
    </span>
  );
}

export function ContainAlertDialog({
  group,
  onClose,
}: {
  group: AlertGroup;
  onClose: () => void;
}): ReactElement | null {
  const found = useIncidentsOf(group);
  const entity_id = found.data?.[0]?.entity_id;
  const details = useRead(
    !!entity_id && {
      path: '/incidents/{entity_id}',
      params: { entity_id },
      organization: group.organization_id,
      quiet: true,
    },
    ['incident', 'agent'],
    { dropWhenUnused: true },
  );
  if (details.data)
    return <ContainDialog incident={details.data} linksToIncident onClose={onClose} />;
  const source = entity_id ? details : found;
  if (!source.data && !source.error) return null;
  return (
    <Dialog title="Contain" onClose={onClose} actions={<Button onClick={onClose}>Close</Button>}>
      <Loaded<unknown> source={source} failed="The alert's incident could not be loaded">
        {() => 'The alert is still being joined to an incident. This goes on as soon as it is.'}
      </Loaded>
    </Dialog>
  );
}
