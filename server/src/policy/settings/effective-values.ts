import {
  hostSettings,
  settings,
  type EffectiveSettings,
  type SettingSource,
  type settingsQuery,
} from '@redoubt/shared-contracts/settings';
import type { z } from 'zod';
import type { Services } from '../../core/services';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { clientsOf } from '../editing/sharing';
import { originOf } from '../layers/layers';
import { refuseLayer } from './changes';
import { laterLayers } from './overrides';
import { layersAt, settingRevision } from './owner';

const MAX_NAMED_OVERRIDES = 10;

/** Each setting, with where its value comes from and where it is overridden. */
export async function readEffectiveValues(
  { config, database, now }: Services,
  scope: Scope,
  access: OrganizationAccess,
  query: z.output<typeof settingsQuery>,
): Promise<EffectiveSettings> {
  refuseLayer(scope, query);
  const { entity_id: id, name, managed_by_name } = scope.organization;
  const owner = { ...query, organizationId: id };
  const mayReachClients = query.layer === 'provider' || query.hostgroup_id;
  const clients = mayReachClients ? await clientsOf(database.unscoped, scope, access) : [];
  const { layers, inherited, later } = await database.scoped([id, ...clients], async (tx) => ({
    ...(await layersAt(tx, owner, now())),
    later: await laterLayers(tx, owner, clients),
  }));
  const names: Partial<Record<SettingSource, string | null>> = {
    provider: query.layer === 'provider' ? name : managed_by_name,
    organization: name,
  };
  const offered = (query.hostgroup_id ?? query.agent_id) ? hostSettings : settings;
  return {
    keep_audit_days: config.auditDays,
    settings: offered.keyof().options.map((key) => {
      const { value, source, group } = originOf(layers, key);
      const locked = !!layers.locked?.includes(key);
      const overrides = (locked ? [] : later).flatMap(({ settings: own, ...place }) =>
        own[key] === undefined ? [] : { ...place, value: own[key] },
      );
      return {
        key,
        value,
        source,
        source_name: group ?? names[source] ?? null,
        locked,
        inherited: originOf(inherited, key).value,
        revision: settingRevision(layers, key),
        override_count: overrides.length,
        overrides: overrides.slice(0, MAX_NAMED_OVERRIDES),
      };
    }),
  };
}
