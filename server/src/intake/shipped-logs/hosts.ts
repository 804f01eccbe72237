/** A host whose logs are shipped is a row of `agents` with a source and no credential. */
import { randomUUID } from 'node:crypto';
import {
  ingestSource,
  type IngestSource,
  type SourceActivity,
} from '@redoubt/shared-contracts/ingest';
import { sql } from 'kysely';
import { audit } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { isAgent } from '../../core/hosts/keys';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import { agentsIn } from '../../fleet/agent-queries/filters';
import { noteNameChanges } from '../../fleet/agents/name-changes';
import type { KeyCaller } from '../../identity/access/callers';
import type { Scope } from '../../identity/access/scope';
import { uuidOf } from './digests';
import type { ParsedEvent } from './sources/adapter';

const SYSTEMS = { win32: 'Windows', linux: 'Linux' };

export interface ReceivedEvents extends Pick<KeyCaller, 'actor' | 'organizationId'> {
  source: IngestSource;
}

/** Finds or adds the host that an event names, and locks it. */
export async function lockHost(
  services: Services,
  tx: Queries,
  { actor, organizationId, source }: ReceivedEvents,
  { hostname, platform }: ParsedEvent,
): Promise<Row<'agents'>> {
  const { live, now } = services;
  const key = {
    organization_id: organizationId,
    install_id: uuidOf(source, hostname.toLowerCase()),
  };
  const existing = tx
    .selectFrom('agents')
    .selectAll()
    .where((eb) => eb.and(key))
    .forNoKeyUpdate();
  const found = await existing.executeTakeFirst();
  if (found) return found;

  const added = await tx
    .insertInto('agents')
    .values({
      ...key,
      id: randomUUID(),
      source,
      hostname,
      platform,
      system: SYSTEMS[platform],
      architecture: '',
      version: '',
      capabilities: '[]',
      enrolled_at: now(),
    })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
  // Another request has just added it.
  if (!added) return existing.executeTakeFirstOrThrow();

  await audit(tx, organizationId, {
    action: 'agent.enrolled',
    actor,
    at: now(),
    targetId: added.id,
    after: { hostname, source, again: false },
  });
  await noteNameChanges(services, tx, [added]);
  live.hint('create', 'agent', organizationId, [added.id]);
  return added;
}

/** Records that new events came. A host that was taken off the list is back on it. */
export async function recordReceipt(
  services: Services,
  tx: Queries,
  { actor, source }: ReceivedEvents,
  host: Row<'agents'>,
  { journalPosition, latest }: { journalPosition: number; latest: number },
): Promise<void> {
  const { live, now } = services;
  const { organization_id, id, hostname, revoked_at, removed_at } = host;
  const at = now();
  await tx
    .updateTable('agents')
    .set({
      last_poll: at,
      journal_position: journalPosition,
      // An old event may only have been slow to come, but one from the future shows a wrong clock.
      clock_skew_ms: Math.max(0, latest - at.getTime()),
      revoked_at: null,
      removed_at: null,
    })
    .where(isAgent(host))
    .execute();
  live.hint('update', removed_at ? 'agent' : 'poll', organization_id, [id]);
  if (revoked_at) await noteNameChanges(services, tx, [host]);
  if (!removed_at) return;
  const after = { hostname, source, again: true };
  await audit(tx, organization_id, { action: 'agent.enrolled', actor, at, targetId: id, after });
}

export async function listSources({ database }: Services, scope: Scope): Promise<SourceActivity[]> {
  const rows = await database.scoped(scope.organizationIds, (tx) =>
    agentsIn(tx, scope)
      .select(['source', sql<number>`count(*)`.as('hosts')])
      .select(sql<Date | null>`max(last_poll)`.as('last'))
      .groupBy('source')
      .execute(),
  );
  return ingestSource.options.map((source) => {
    const { hosts = 0, last = null } = rows.find((row) => row.source === source) ?? {};
    return { source, hosts, last_event_at: isoOrNull(last) };
  });
}
