import type { Settings } from '@redoubt/shared-contracts/settings';
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { settingsOf, type Layers } from './layers';

export type OrganizationLayers = Required<
  Pick<Layers, 'builtIn' | 'provider' | 'locked' | 'organization'>
>;

/** The layers that hold for a whole organization, as a column of a query on `organizations as o`. */
export function organizationLayers(): RawBuilder<OrganizationLayers> {
  return sql`(
    select jsonb_build_object(
      'builtIn', o.built_in_settings,
      'provider', coalesce(above.client_settings, '{}'),
      'locked', coalesce(above.locked, '{}'),
      'organization', coalesce(own.settings, '{}')
    )
    from (select) as one
    left join organization_policies own on own.organization_id = o.id
    left join organization_policies above on above.organization_id = o.managed_by
  )`;
}

export async function layersOf(tx: Queries, organizationId: string): Promise<OrganizationLayers> {
  const { layers } = await tx
    .selectFrom('organizations as o')
    .select(organizationLayers().as('layers'))
    .where('o.id', '=', organizationId)
    .executeTakeFirstOrThrow();
  return layers;
}

export type OrganizationSettings = Pick<Row<'organizations'>, 'id' | 'variants' | 'created_at'> & {
  settings: Settings;
};

/** Of these organizations, or of all. Deleted ones are left out. */
export async function settingsOfAll(db: Queries, ids?: string[]): Promise<OrganizationSettings[]> {
  const rows = await db
    .selectFrom('organizations as o')
    .select(['id', 'variants', 'created_at', organizationLayers().as('layers')])
    .where('deleted_at', 'is', null)
    .where(ids ? among('id', ids) : sql<boolean>`true`)
    .orderBy('id')
    .execute();
  return rows.map(({ layers, ...row }) => ({ ...row, settings: settingsOf(layers) }));
}
