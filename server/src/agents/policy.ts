/** Which settings hold for an agent. The layers are put together here and nowhere else. */
import type { Policy } from '@redoubt/shared-contracts/agent-protocol';
import type { PolicySettings } from '@redoubt/shared-contracts/agent-settings';
import type { FleetSettings } from '@redoubt/shared-contracts/agents';
import type { Variant } from '@redoubt/shared-contracts/findings';
import { sql, type RawBuilder } from 'kysely';
import { allowRulesFor } from '../allow-list/rules';
import type { Queries } from '../database/database';
import type { Row } from '../database/tables';
import { digest } from '../secrets/tokens';
import type { Services } from '../services';
import type { Fleet } from './filters';

export const MODE_SETTINGS = {
  ransomware: 'alert_only_mode',
  wiper: 'wiper_alert_only_mode',
} as const;

export type PolicyOf = (agent: Pick<Row<'agents'>, 'own_settings'>) => Policy & PolicySettings;

/** Reads what an organization's agents have in common once, however many are then asked about. */
export async function policiesIn(
  tx: Queries,
  organizationId: string,
  now: Date,
): Promise<PolicyOf> {
  const shared = await tx
    .selectFrom('organizations')
    .select(['watch_folders', 'alert_only_mode', 'wiper_alert_only_mode'])
    .select(['exclusions', 'sensitivity', 'decoys'])
    .where('id', '=', organizationId)
    .$castTo<PolicySettings>()
    .executeTakeFirstOrThrow();
  const allow_list = await allowRulesFor(tx, organizationId, now);
  const allowListVersion = digest(JSON.stringify(allow_list));

  return ({ own_settings }) => {
    const settings = { ...shared, ...own_settings };
    const version = digest(JSON.stringify(settings) + allowListVersion).slice(0, 16);
    return { ...settings, allow_list, version };
  };
}

/** The same layers for one mode, so that a query on `agents` can filter by it. */
export function isAlertOnly(variant: Variant): RawBuilder<boolean> {
  const key = MODE_SETTINGS[variant];
  return sql`coalesce(
    (agents.own_settings ->> ${sql.lit(key)})::boolean,
    (select ${sql.ref(key)} from organizations where id = agents.organization_id)
  )`;
}

export async function getFleetSettings(
  { database, now }: Services,
  { organization, variant }: Fleet,
): Promise<FleetSettings> {
  const id = organization.entity_id;
  const settings = (await database.scoped([id], (tx) => policiesIn(tx, id, now())))({
    own_settings: {},
  });
  return { settings, alert_only_mode: settings[MODE_SETTINGS[variant]] };
}
