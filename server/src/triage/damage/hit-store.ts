/** Keeps a host's damaged files and their folders' sums in step. The host must be locked. */
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { rowsByColumn } from '../../core/database/rows-by-column';
import type { Tables } from '../../core/database/tables';
import type { FolderSums, Hit, RecoverySums } from '../../core/database/tables/damage';
import { json } from '../../core/database/text';
import { ofAgent, type AgentKey } from '../../core/hosts/keys';
import { withOutlooks } from './file-attacks';
import { ALERT_CLASSES, recoveryChanges, sumChanges, withOverrides } from './hits';
import { IS_HARMLESS } from './scope';

const HIT_TYPES: Record<keyof Hit, string> = {
  group_id: 'uuid',
  folder_id: 'uuid',
  path_key: 'text',
  long_path: 'text',
  kind: 'smallint',
  kind_rank: 'bigint',
  last_rank: 'bigint',
  new_path: 'text',
  damaged_at: 'text',
  is_certain: 'boolean',
  first_received_at: 'timestamptz',
  received_at: 'timestamptz',
  overridden_by: 'smallint',
  attacks: 'jsonb',
  recovery: 'text',
  attack_id: 'text',
  recovery_overridden_by: 'smallint',
};
const HIT_COLUMNS = sql.raw(Object.keys(HIT_TYPES).join(', '));

/** Its row stays at that address while the host is locked. */
type StoredHit = Hit & { ctid: string };

/** Rows of the host for `table`, as one parameter. It costs far less to plan than one for each value. */
export function rowsFor(table: keyof Tables, host: AgentKey, rows: object[]): RawBuilder<unknown> {
  const owner = { organization_id: host.organization_id, agent_id: host.id };
  return sql`json_populate_recordset(
    json_populate_record(null::${sql.table(table)}, ${json(owner)}::text::json), ${json(rows)}::text::json)`;
}

async function hitsOn(tx: Queries, host: AgentKey, keys: string[]): Promise<StoredHit[]> {
  // `offset 0` keeps it a look-up for each key, whatever the planner believes of the table's size.
  const { rows } = await sql<StoredHit>`
    select hit.* from json_array_elements_text(${json(keys)}::text::json) as key, lateral (
      select ctid::text, ${HIT_COLUMNS} from damaged_files where ${ofAgent(host)} and path_key = key offset 0
    ) as hit`.execute(tx);
  return rows;
}

/** Of the alerts that share a file with another. One that is gone, or was judged harmless, has no class. */
async function classesOf(
  tx: Queries,
  host: AgentKey,
  files: Hit[][],
): Promise<Map<string, number>> {
  const shared = files.filter((hits) => hits.length > 1).flat();
  if (!shared.length) return new Map();
  const groups = await tx
    .selectFrom('alert_groups as g')
    .select(['id', 'variant', 'drill'])
    .where('organization_id', '=', host.organization_id)
    .where(among('id', [...new Set(shared.map(({ group_id }) => group_id))]))
    .where(sql<boolean>`not ${IS_HARMLESS}`)
    .execute();
  return new Map(
    groups.map(({ id, variant, drill }) => [
      id,
      ALERT_CLASSES[variant] & ALERT_CLASSES[drill ? 'drill' : 'real'],
    ]),
  );
}

async function deleteRows(
  tx: Queries,
  table: keyof Tables,
  rows: { ctid: string }[],
): Promise<void> {
  if (!rows.length) return;
  const places = rows.map(({ ctid }) => ctid);
  // A list whose length the planner knew would make it read the whole table.
  await sql`delete from ${sql.table(table)}
    where ctid = any(array(select json_array_elements_text(${json(places)}::text::json)::tid))`.execute(
    tx,
  );
}

async function addToFolders(tx: Queries, host: AgentKey, changes: FolderSums[]): Promise<void> {
  const { rows } = await sql<{ ctid: string }>`
    with sums as (
      insert into damaged_folders as old select * from ${rowsFor('damaged_folders', host, changes)}
      on conflict (organization_id, agent_id, folder_id, group_id, overridden_by) do update set
        overwritten = old.overwritten + excluded.overwritten, truncated = old.truncated + excluded.truncated,
        deleted = old.deleted + excluded.deleted, renamed = old.renamed + excluded.renamed,
        first_damaged_at = least(old.first_damaged_at, excluded.first_damaged_at),
        last_damaged_at = greatest(old.last_damaged_at, excluded.last_damaged_at),
        first_received_at = least(old.first_received_at, excluded.first_received_at),
        received_at = greatest(old.received_at, excluded.received_at)
      returning ctid::text, overwritten + truncated + deleted + renamed as files
    )
    select ctid from sums where files = 0`.execute(tx);
  await deleteRows(tx, 'damaged_folders', rows);
}

async function addToRecovery(tx: Queries, host: AgentKey, changes: RecoverySums[]): Promise<void> {
  if (!changes.length) return;
  const { rows } = await sql<{ ctid: string }>`
    with sums as (
      insert into recovery_sums as old select * from ${rowsFor('recovery_sums', host, changes)}
      on conflict (organization_id, agent_id, folder_id, group_id, recovery_overridden_by, recovery, attack_id)
      do update set files = old.files + excluded.files
      returning ctid::text, files
    )
    select ctid from sums where files = 0`.execute(tx);
  await deleteRows(tx, 'recovery_sums', rows);
}

/** `change` gets the hits on each of these files, and returns what they are to be. It alters none in place. */
export async function changeHits(
  tx: Queries,
  host: AgentKey,
  pathKeys: string[],
  change: (hits: Hit[], key: string) => Hit[],
): Promise<void> {
  const keys = [...new Set(pathKeys)];
  if (!keys.length) return;
  const stored = await hitsOn(tx, host, keys);
  const byKey = new Map<string, Hit[]>();
  for (const hit of stored) if (!byKey.get(hit.path_key)?.push(hit)) byKey.set(hit.path_key, [hit]);
  const files = keys.map((key) => withOutlooks(change(byKey.get(key) ?? [], key)));
  const classes = await classesOf(tx, host, files);
  const classOf = (id: string): number => classes.get(id) ?? 0;
  const notStored = new Set<Hit>();
  for (const hits of files) for (const hit of withOverrides(hits, classOf)) notStored.add(hit);
  const replaced = stored.filter((hit) => !notStored.delete(hit));
  const added = [...notStored];

  await deleteRows(tx, 'damaged_files', replaced);
  if (added.length) {
    await sql`insert into damaged_files (organization_id, agent_id, ${HIT_COLUMNS})
      select ${host.organization_id}, ${host.id}, hit.* from ${rowsByColumn(HIT_TYPES, added)} as hit`.execute(
      tx,
    );
  }
  if (replaced.length + added.length) await addToFolders(tx, host, sumChanges(replaced, added));
  await addToRecovery(tx, host, recoveryChanges(replaced, added));
}
