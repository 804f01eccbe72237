/** An organization's own record shows its alert-only modes, and a change to it can change them. */
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Hooks, OrganizationUpdate } from '../../core/hooks';
import type { Services } from '../../core/services';
import { announcePolicy } from '../editing/revision';
import { keepNamedGroups } from '../host-groups/dependent-rules';
import { MODES, originOf } from '../layers/layers';
import { organizationLayers } from '../layers/stored';
import { changeOrganizationSettings, keepAlertOnly } from './changes';

export const withAlertOnlyModes: Hooks['withAlertOnlyModes'] = async (db, organizations) => {
  const ids = organizations.map(({ entity_id }) => entity_id);
  const rows = await db
    .selectFrom('organizations as o')
    .select(['id', organizationLayers().as('layers')])
    .where(among('id', ids))
    .execute();
  const layersById = new Map(rows.map(({ id, layers }) => [id, layers]));
  return organizations.map((organization) => {
    const layers = layersById.get(organization.entity_id) ?? {};
    const global_agent_settings = {
      alert_only_mode: originOf(layers, 'alert_only_mode').value,
      wiper_alert_only_mode: originOf(layers, 'wiper_alert_only_mode').value,
    };
    return { ...organization, global_agent_settings };
  });
};

export async function applyOrganizationUpdate(
  services: Services,
  tx: Queries,
  { actor, before, after, modes }: OrganizationUpdate,
): Promise<void> {
  const { id } = after;
  const hasMoved = before.managed_by !== after.managed_by;
  if (hasMoved) {
    const alertOnly = MODES.filter((mode) => modes.before[mode]);
    await keepAlertOnly(tx, id, alertOnly);
    if (before.managed_by)
      await keepNamedGroups(tx, { actor, at: services.now() }, id, before.managed_by);
  }
  // A mode that is only sent back as it was read stays inherited, and may be locked.
  const switched = MODES.filter((mode) => modes.wanted?.[mode] === !modes.before[mode]);
  if (switched.length) {
    const settings = Object.fromEntries(switched.map((mode) => [mode, !modes.before[mode]]));
    await changeOrganizationSettings(services, tx, actor, id, settings);
  }
  if (hasMoved || before.variants.join() !== after.variants.join()) announcePolicy(services, [id]);
}
