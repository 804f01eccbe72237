/** An incident's owner, its summary and its ticket. */
import type { Assignee } from '@redoubt/shared-contracts/alerts';
import type { updateIncidentBody } from '@redoubt/shared-contracts/incidents';
import type { z } from 'zod';
import { editedMeanwhile } from '../../../core/audit/edit-conflict';
import { badField } from '../../../core/http/api-error';
import type { Services } from '../../../core/services';
import type { OrganizationAccess } from '../../../identity/access/organization-access';
import { resolveScope, type Scope } from '../../../identity/access/scope';
import { listAssignees } from '../../alerts/assignees';
import { locate } from '../reading/list';
import { summaryRevision } from '../reading/named';
import { updateIncident } from '../store';
import { record, type Change } from './change';

type Body = z.output<typeof updateIncidentBody>;

/** One of those who may be given the alerts of the incident's own organization. */
export async function findOwner(
  services: Services,
  scope: Scope,
  access: OrganizationAccess,
  { incidentId, userId }: { incidentId: string; userId: string },
): Promise<Assignee> {
  const { organization_id: organizationId } = await locate(services, scope, incidentId);
  const caller = { actor: scope.actor, access };
  const own = await resolveScope(services.database.unscoped, caller, {
    role: 'analyst',
    organizationId,
  });
  const people = await listAssignees(services, own, access);
  const owner = people.find(({ entity_id }) => entity_id === userId);
  if (!owner) throw badField('owner_id', `Choose an analyst or admin of ${own.organization.name}`);
  return owner;
}

export async function setOwner(change: Change, owner: Assignee | null): Promise<void> {
  const { tx, incident } = change;
  const owner_id = owner?.entity_id ?? null;
  if (owner_id === incident.owner_id) return;
  await updateIncident(tx, incident, { owner_id, owner_name: owner?.name ?? null });
  await record(
    change,
    'assigned',
    owner ? `Made ${owner.name} its owner.` : 'Left it without an owner.',
  );
}

/** Each version stays in the history. */
export async function setSummary(change: Change, { summary, revision }: Body): Promise<void> {
  const { tx, incident, scope, at } = change;
  if (summary === undefined || summary === incident.summary) return;
  if (revision !== undefined && revision !== summaryRevision(incident))
    throw editedMeanwhile(incident.summary_by ?? 'Someone', 'the summary');
  await updateIncident(tx, incident, { summary, summary_by: scope.actor.name, summary_at: at });
  const description = summary ? 'Wrote the summary.' : 'Removed the summary.';
  await record(change, 'summary_changed', description, { note: summary || undefined });
}

/** It acknowledges nothing: a ticketing system does this before any person has looked. */
export async function setTicket(change: Change, { ticket_url }: Body): Promise<void> {
  const { tx, incident } = change;
  if (ticket_url === undefined || ticket_url === incident.ticket_url) return;
  await updateIncident(tx, incident, { ticket_url });
  const description = ticket_url ? 'Linked its ticket.' : 'Removed the link to its ticket.';
  await record(change, 'ticket_linked', description, { note: ticket_url ?? undefined });
}
