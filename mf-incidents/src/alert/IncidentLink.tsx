import type { SlotProps } from '@redoubt/shared-contracts/slots';
import { AppLink } from '@redoubt/shared-ui';
import { printable, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';

export function IncidentLink({ alert }: SlotProps['alert.summary']): ReactNode {
  const { entity_id: alert_id, organization_id: organization, drill } = alert;
  const incident = useRead(
    !drill && { path: '/incidents', organization, query: { alert_id }, quiet: true },
    ['incident'],
  ).data?.[0];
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
