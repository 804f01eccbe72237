/** Settles which Windows logs come from a machine that also has an agent. The two are then one host. */
import { WINDOWS } from '@redoubt/shared-contracts/windows';
import { sql } from 'kysely';
import type { Queries } from '../../../core/database/database';
import { among } from '../../../core/database/queries';
import { json } from '../../../core/database/text';
import type { Services } from '../../../core/services';
import { addIncidentTasks } from '../../alerts/incident-tasks';
import { agentFinder, mayBeSame } from './host-names';

interface Match {
  id: string;
  same_host_as: string | null;
}

/** The alerts of open incidents are read again, since their host is among what they are joined by. */
async function moveAlerts(
  tx: Queries,
  organization_id: string,
  matches: Match[],
): Promise<boolean> {
  if (!matches.length) return false;
  const { rows } = await sql<{ id: string; agent_id: string }>`
    update incident_alerts m
    set agent_id = coalesce(given.same_host_as, given.id), findings_read = 0,
      logged_by = case when given.same_host_as is not null then given.id end
    from jsonb_to_recordset(${json(matches)}::jsonb) as given (id uuid, same_host_as uuid)
    where m.organization_id = ${organization_id} and coalesce(m.logged_by, m.agent_id) = given.id
      and (select state <> 'closed' from incidents
        where (organization_id, id) = (m.organization_id, m.incident_id))
    returning group_id as id, given.id as agent_id`.execute(tx);
  await addIncidentTasks(
    tx,
    rows.map((row) => ({ ...row, organization_id })),
  );
  return rows.length > 0;
}

/** The organization's incidents must be locked. Says whether it has added tasks. */
export async function matchHosts(
  { live }: Services,
  tx: Queries,
  organizationId: string,
): Promise<boolean> {
  const hosts = tx
    .selectFrom('agents')
    .select(['id', 'hostname', 'same_host_as', 'revoked_at'])
    .where('organization_id', '=', organizationId)
    .where('platform', '=', WINDOWS);
  const logs = await hosts.where('source', '<>', 'agent').execute();
  if (!logs.length) return false;
  const agents = await hosts
    .where('source', '=', 'agent')
    .where('revoked_at', 'is', null)
    .execute();
  const agentOf = agentFinder(
    agents,
    logs.filter(({ revoked_at }) => !revoked_at),
  );
  const names = new Map(agents.map(({ id, hostname }) => [id, hostname]));

  const changes = logs.flatMap((log) => {
    const same_host_as = agentOf(log) ?? null;
    if (same_host_as === log.same_host_as) return [];
    // An agent that was revoked or renamed was that machine's all the same, so its incidents stay as they are.
    const formerName = names.get(log.same_host_as ?? '');
    const isInDoubt = !!formerName && mayBeSame(formerName, log.hostname);
    return { id: log.id, same_host_as, movesAlerts: !!same_host_as || isInDoubt };
  });
  if (!changes.length) return false;
  const ids = changes.map(({ id }) => id);
  // In the order in which every other change of several hosts locks them.
  await hosts.where(among('id', ids)).orderBy('id').forNoKeyUpdate().execute();
  await sql`update agents set same_host_as = given.same_host_as
    from jsonb_to_recordset(${json(changes)}::jsonb) as given (id uuid, same_host_as uuid)
    where organization_id = ${organizationId} and agents.id = given.id`.execute(tx);
  live.hint('update', 'agent', organizationId, ids);
  return moveAlerts(
    tx,
    organizationId,
    changes.filter(({ movesAlerts }) => movesAlerts),
  );
}
