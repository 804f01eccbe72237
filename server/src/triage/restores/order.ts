/** Turns what an analyst chose to restore into the attacks that the host knows. */
import type { CommandData, RestoreData } from '@redoubt/shared-contracts/commands';
import { RESTORE_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { storable } from '../../core/database/text';
import { ofAgent, type AgentKey } from '../../core/hosts/keys';
import { ApiError, badField, conflict } from '../../core/http/api-error';
import { folderIdOf, keyOf } from '../damage/paths';
import { damageNotReady } from '../damage/read';
import { IS_HARMLESS } from '../damage/scope';

/** One that is named counts whatever its verdict, as it does in the list of damage. */
async function alertsToUndo(
  tx: Queries,
  host: AgentKey,
  { alert_id: alertId, incident_id }: RestoreData,
): Promise<string[]> {
  const alerts = await tx
    .selectFrom('alert_groups as g')
    .select('id')
    .where(ofAgent(host))
    .where(alertId ? sql<boolean>`id = ${alertId}` : sql<boolean>`not ${IS_HARMLESS}`)
    .$if(!!incident_id, (all) =>
      all.where(
        sql<boolean>`id in (select group_id from incident_alerts where ${ofAgent(host)} and incident_id = ${incident_id})`,
      ),
    )
    .where(
      sql<boolean>`variant in (select unnest(variants) from organizations where id = g.organization_id)`,
    )
    .execute();
  if (alertId && !alerts.length) throw new ApiError(404, 'The alert was not found on this host');
  return alerts.map(({ id }) => id);
}

/** Those of the alerts that hit the folder, or one of the paths. */
async function alertsThatHit(
  tx: Queries,
  host: AgentKey,
  alertIds: string[],
  { folder = '', paths }: RestoreData,
): Promise<string[]> {
  const tasks = tx.selectFrom('damage_tasks').select('serial').where(ofAgent(host)).limit(1);
  if (await tasks.executeTakeFirst()) throw damageNotReady();
  const keys = paths?.map((path) => keyOf(storable(path)).path_key);
  const hits = keys
    ? sql`damaged_files where path_key = any(${keys}::text[])`
    : sql`damaged_folders where folder_id = ${folderIdOf(storable(folder))}`;
  const { rows } = await sql<{ group_id: string }>`select distinct group_id from ${hits}
    and ${ofAgent(host)} and ${among('group_id', alertIds)}`.execute(tx);
  if (!rows.length) {
    const what = keys ? 'none of these files' : 'no file in this folder';
    throw conflict('nothing_to_restore', `The list of damage has ${what}.`);
  }
  return rows.map(({ group_id }) => group_id);
}

/** The server does not judge which copies exist: the host knows that better, and answers for each file. */
export async function restoreOrderFor(
  tx: Queries,
  host: AgentKey,
  chosen: RestoreData,
): Promise<CommandData> {
  const { alert_id, incident_id, folder, paths } = chosen;
  if (folder && paths) throw badField('data.paths', 'Give either a folder or paths');
  if (!alert_id && !incident_id && !folder && !paths)
    throw badField('data.alert_id', 'Name an alert, a folder or paths');

  const named = await alertsToUndo(tx, host, chosen);
  const alertIds = folder || paths ? await alertsThatHit(tx, host, named, chosen) : named;
  // From the findings, which are right even while a split is still changing the list of damage.
  const attacks = await tx
    .selectFrom('findings')
    .select('attack_id')
    .where('organization_id', '=', host.organization_id)
    .where(among('group_id', alertIds))
    .where('attack_id', 'is not', null)
    .groupBy('attack_id')
    .orderBy(sql`min(serial)`, 'desc')
    .limit(RESTORE_LIMITS.attacks)
    .$narrowType<{ attack_id: string }>()
    .execute();
  if (!attacks.length)
    throw conflict(
      'nothing_to_restore',
      'The host reported no attack whose files it could have kept.',
    );
  return { ...chosen, attack_ids: attacks.map(({ attack_id }) => attack_id).reverse() };
}
