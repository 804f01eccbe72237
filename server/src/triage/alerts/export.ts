import type { alertExportQuery } from '@redoubt/shared-contracts/alerts';
import type { FastifyReply } from 'fastify';
import { sql } from 'kysely';
import type { z } from 'zod';
import { brandOfOrganization } from '../../core/brands/find-brand';
import type { Queries } from '../../core/database/database';
import { among, chunksOf } from '../../core/database/queries';
import { streamCsv, type Cell } from '../../core/exports/csv';
import { sendDownload } from '../../core/exports/download';
import type { Services } from '../../core/services';
import { PRODUCT_NAME } from '../../installation';
import { toOcsf, type ExportedAlert } from './ocsf';
import { groupsMatching, readGroups, sorted, type Queue } from './queue';

/** Programs read these by name and by place: add at the end. */
const COLUMNS: Record<string, (group: ExportedAlert) => Cell | undefined> = {
  entity_id: (group) => group.entity_id,
  customer: (group) => group.organization_name,
  hostname: (group) => group.hostname,
  variant: (group) => group.variant,
  severity: (group) => group.severity,
  summary: (group) => group.summary,
  rule: (group) => group.rule.title,
  technique: (group) => group.rule.technique,
  process_name: (group) => group.process_name,
  process_path: (group) => group.process_path,
  attribution: (group) => group.attribution,
  sha256: (group) => group.process.sha256,
  user: (group) => group.process.user,
  command_line: (group) => group.process.command_line,
  folder: (group) => group.folder,
  count: (group) => group.count,
  file_count: (group) => group.file_count,
  response: (group) => group.response.action,
  drill: (group) => String(group.drill),
  first_seen: (group) => group.first_seen,
  last_seen: (group) => group.last_seen,
  assignee: (group) => group.assignee_name,
  dismissed_at: (group) => group.dismissed_at,
  dismissed_by: (group) => group.dismissed_by,
  verdict: (group) => group.verdict,
  note: (group) => group.note,
  agent_name: (group) => group.agent_name,
  script: (group) => group.process.script,
  client_address: (group) => group.remote_client?.address,
  client_user: (group) => group.remote_client?.user,
  first_event_at: (group) => group.first_event_at,
  incident_id: (group) => group.incident_id,
};

/** The time is the one that its incident has, if that is the events' own. Otherwise today's skew corrects it. */
async function readForExport(tx: Queries, queue: Queue, ids: string[]): Promise<ExportedAlert[]> {
  const { rows } = await sql<{ id: string; ms: number; incident_id: string | null }>`
    select g.id, incident_id, case when not is_clock_wrong then (extract(epoch from first_event_at) * 1000)::bigint
      else started_ms - (select clock_skew_ms from agents where (organization_id, id) = (g.organization_id, g.agent_id)) end as ms
    from alert_groups g left join lateral (select * from incident_alerts
      where (organization_id, group_id) = (g.organization_id, g.id) offset 0) as m on true
    where ${among('g.organization_id', queue.organizationIds)} and ${among('g.id', ids)}`.execute(
    tx,
  );
  const byId = new Map(rows.map(({ id, ...facts }) => [id, facts]));
  return (await readGroups(tx, queue, ids)).map((group) => {
    const { ms = Date.parse(group.first_seen), incident_id = null } = byId.get(group.id) ?? {};
    return { ...group, first_event_at: new Date(ms).toISOString(), incident_id };
  });
}

/** Which rows, and their order, are settled first, so what changes meanwhile can neither drop nor repeat one. */
export async function exportGroups(
  { config, database }: Services,
  queue: Queue,
  query: z.output<typeof alertExportQuery>,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const matches = await database.scoped(queue.organizationIds, (tx) =>
    sorted(groupsMatching(tx, queue, query), query)
      .select('id')
      .execute(),
  );
  async function* batches<Batch>(
    convert: (groups: ExportedAlert[]) => Batch,
  ): AsyncGenerator<Batch> {
    for (const ids of chunksOf(
      matches.map(({ id }) => id),
      1000,
    )) {
      yield convert(
        await database.scoped(queue.organizationIds, (tx) => readForExport(tx, queue, ids)),
      );
    }
  }

  if (query.format === 'csv') {
    const cells = (group: ExportedAlert): Cell[] =>
      Object.values(COLUMNS).map((read) => read(group) ?? null);
    return streamCsv(
      reply,
      'alerts',
      Object.keys(COLUMNS),
      batches((groups) => groups.map(cells)),
    );
  }
  const brand = await brandOfOrganization(database.unscoped, queue.organization.entity_id);
  const source = { productName: brand?.product_name ?? PRODUCT_NAME, publicUrl: config.publicUrl };
  const line = (group: ExportedAlert): string => `${JSON.stringify(toOcsf(group, source))}\n`;
  return sendDownload(
    reply,
    'alerts.ocsf.jsonl',
    'application/x-ndjson',
    batches((groups) => groups.map(line).join('')),
  );
}
