import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { Button, Loaded } from '@redoubt/shared-ui';
import { Dialog, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { ContainDialog } from './ContainDialog';

/** Contain, for the incident that the alert is part of. */
export function ContainAlertDialog({
  group,
  onClose,
}: {
  group: AlertGroup;
  onClose: () => void;
}): ReactElement | null {
  const { entity_id: alert_id, organization_id: organization, drill } = group;
  const found = useRead(
    !drill && { path: '/incidents', organization, query: { alert_id }, quiet: true },
    ['incident'],
  );
  const entity_id = found.data?.[0]?.entity_id;
  const details = useRead(
    !!entity_id && {
      path: '/incidents/{entity_id}',
      params: { entity_id },
      organization,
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
