import { sql, type RawBuilder } from 'kysely';
import { among } from '../../core/database/queries';
import { storable } from '../../core/database/text';
import { folderIdOf } from './paths';
import { recoveryCode, withRecoveryFacts } from './recovery-code';
import {
  alertsOf,
  allOf,
  rowsOf,
  sumsOfFolders,
  type DamageScope,
  type Filters,
  type HostKey,
} from './scope';

export type Place = HostKey & { folder: string };

/** The sums that count in this list, of all its folders or only of these. */
export function sumsIn(
  scope: DamageScope,
  filters: Filters,
  places?: Place[],
): RawBuilder<unknown> {
  const { agent_id, folder } = filters;
  const keys = places?.map((place) => ({
    ...place,
    folder_id: folderIdOf(storable(place.folder)),
  }));
  const sums = keys ? sumsOfFolders('recovery_sums', keys) : rowsOf('recovery_sums', scope.hosts);
  return sql`(
    select agent_id, folder_id, files, kept_until, ${recoveryCode(scope)} as code
    from (
      select s.* from ${sums} s join ${alertsOf(scope, filters, places)} using (group_id)
      where ${allOf([
        sql`recovery_overridden_by & classes = 0`,
        among('s.organization_id', scope.organizationIds),
        agent_id && sql`s.agent_id = ${agent_id}`,
        folder !== undefined && sql`folder_id = ${folderIdOf(storable(folder))}`,
      ])} offset 0
    ) as sums ${withRecoveryFacts(scope, { agent_id, hosts: places })}) as counted`;
}
