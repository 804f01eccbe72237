import type { IngestSource } from '@redoubt/shared-contracts/ingest';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { after, MINUTE } from '../../core/time';
import { settingsOfAll } from '../../policy/layers/stored';

/** One organization's Sysmon, Wazuh or Falco, over all of its hosts. */
export interface SilentSource {
  organization_id: string;
  source: IngestSource;
  hosts: number;
  last_event_at: Date;
}

/**
 * Those that have sent nothing for `silent_source_minutes`, in these organizations or in all. A single
 * host may well have nothing to log, so it takes the silence of them all.
 */
export async function silentSources(
  db: Queries,
  now: Date,
  organizationIds?: string[],
): Promise<SilentSource[]> {
  const sources = await db
    .selectFrom('agents')
    .select(['organization_id', sql<IngestSource>`source`.as('source')])
    .select(sql<number>`count(*)`.as('hosts'))
    .select(sql<Date>`max(coalesce(last_poll, enrolled_at))`.as('last_event_at'))
    .where('source', '<>', 'agent')
    .where('revoked_at', 'is', null)
    .where(organizationIds ? among('organization_id', organizationIds) : sql<boolean>`true`)
    .groupBy(['organization_id', 'source'])
    .execute();
  if (!sources.length) return [];

  const owners = await settingsOfAll(db, [...new Set(sources.map((row) => row.organization_id))]);
  const limits = new Map(
    owners.map(({ id, settings }) => [id, after(now, -settings.silent_source_minutes * MINUTE)]),
  );
  return sources.filter(({ organization_id, last_event_at }) => {
    const limit = limits.get(organization_id);
    return limit && last_event_at <= limit;
  });
}
