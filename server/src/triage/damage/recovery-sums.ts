import { sql, type RawBuilder } from 'kysely';
import { among } from '../../core/database/queries';
import { storable } from '../../core/database/text';
import { folderIdOf } from './paths';
import { recoveryCode, withRecoveryFacts } from './recovery-code';
import { alertsOf, allOf, type DamageScope, type Filters } from './scope';

export type Place = { agent_id: string; folder: string };

/** The sums that count in this list, of all its folders or only of these. */
export function sumsIn(
  scope: DamageScope,
  filters: Filters,
  places?: Place[],
): RawBuilder<unknown> {
  const { agent_id, folder } = filters;
  const hosts = places?.map((place) => place.agent_id) ?? (agent_id ? [agent_id] : undefined);
  const folders =
    places?.map((place) => place.folder) ?? (folder === undefined ? folder : [folder]);
  return sql`(
    select agent_id, folder_id, files, kept_until, ${recoveryCode(scope)} as code
    from (
      select s.* from recovery_sums s join ${alertsOf(scope, filters, hosts)} using (group_id)
      where ${allOf([
        sql`recovery_overridden_by & classes = 0`,
        among('s.organization_id', scope.organizationIds),
        hosts && among('s.agent_id', hosts),
        folders && among('folder_id', folders.map(storable).map(folderIdOf)),
      ])} offset 0
    ) as sums ${withRecoveryFacts(scope, hosts)}) as counted`;
}
