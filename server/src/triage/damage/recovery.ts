/** How many damaged files can be restored, have been, or need a backup, and why. */
import type {
  DamageRecovery,
  RecoveryCounts,
  RecoveryState,
} from '@redoubt/shared-contracts/damage';
import { recoverySentence } from '@redoubt/shared-contracts/recovery-codes';
import { sql, type RawBuilder } from 'kysely';
import { among } from '../../core/database/queries';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import { narrowedBySearch } from './host-search';
import { foldersIn, UNDECIDED, type CountedFolder } from './matching-folders';
import { searchPaths } from './path-search';
import { folderIdOf } from './paths';
import { rowsIn } from './read';
import { stateOf } from './recovery-code';
import { sumsIn, type Place } from './recovery-sums';
import { IS_HARMLESS, needsFiles, type DamageScope, type Filters } from './scope';
import { slicesOf } from './slices';

export interface Share {
  code: string;
  state: RecoveryState;
  files: number;
  kept_until: Date | null;
}

export function countsOf(shares: Pick<Share, 'state' | 'files'>[]): RecoveryCounts {
  const counts = { restorable: 0, restored: 0, backup: 0 };
  for (const { state, files } of shares) counts[state] += files;
  const { restorable, restored, backup } = counts;
  return { files: restorable + restored + backup, restorable, restored };
}

/** For one page of folders. */
export async function withRecovery<Folder extends Place>(
  services: Services,
  scope: DamageScope,
  filters: Filters,
  folders: Folder[],
): Promise<(Folder & { recovery: RecoveryCounts })[]> {
  if (!folders.length) return [];
  const shares = await rowsIn(
    services,
    scope,
    sql<Pick<Share, 'state' | 'files'> & { agent_id: string; folder_id: string }>`
    select agent_id, folder_id, ${stateOf(sql`code`)} as state, sum(files) as files
    from ${sumsIn(scope, filters, folders)} group by 1, 2, 3`,
  );
  return folders.map((row) => {
    const id = folderIdOf(row.folder);
    const own = shares.filter((each) => each.folder_id === id && each.agent_id === row.agent_id);
    return { ...row, recovery: countsOf(own) };
  });
}

function byCode(table: RawBuilder<unknown>): RawBuilder<Share> {
  return sql`select code, ${stateOf(sql`code`)} as state, sum(files) as files,
    min(kept_until) as kept_until from ${table} group by code`;
}

async function sharesOf(
  services: Services,
  scope: DamageScope,
  filters: Filters,
): Promise<Share[]> {
  const { recovery, ...others } = filters;
  const isWanted = ({ state }: Share): boolean => !recovery?.length || recovery.includes(state);
  if (!needsFiles(others) && !others.kind?.length)
    return (await rowsIn(services, scope, byCode(sumsIn(scope, others)))).filter(isWanted);

  const sharesIn = (folders: RawBuilder<unknown>): RawBuilder<Share> =>
    byCode(sql`(select code, files, kept_until from ${sumsIn(scope, others)}
      where (agent_id, folder_id) in (${folders})) as whole`);
  const ofWholeFolders = sharesIn(sql`select agent_id, folder_id from folders where is_whole`);
  const [found] = await rowsIn(
    services,
    scope,
    sql<{
      whole: (Omit<Share, 'kept_until'> & { kept_until: string | null })[] | null;
      undecided: CountedFolder[];
    }>`
    with folders as materialized (${foldersIn(scope, others, true)})
    select (select json_agg(share) from (${ofWholeFolders}) as share) as whole,
      ${UNDECIDED} as undecided`,
  );
  const shares = (found?.whole ?? []).map(({ kept_until, ...share }): Share => ({
    ...share,
    kept_until: kept_until ? new Date(kept_until) : null,
  }));
  const { whole, partly } = await searchPaths(services, scope, others, found?.undecided ?? []);
  if (whole.length) {
    const [hosts, ids] = [whole.map((f) => f.agent_id), whole.map((f) => f.folder_id)];
    const listed = sql`select * from unnest(${hosts}::uuid[], ${ids}::uuid[])`;
    shares.push(...(await rowsIn(services, scope, sharesIn(listed))));
  }
  for await (const slice of slicesOf(services, scope, others, partly)) {
    const files = sql`(select recovery_code as code, 1 as files, kept_until from ${slice}) as counted`;
    shares.push(...(await rowsIn(services, scope, byCode(files))));
  }
  return shares.filter(isWanted);
}

async function otherAlertsOf(services: Services, scope: DamageScope, id: string): Promise<number> {
  const [row] = await rowsIn(
    services,
    scope,
    sql<{ count: number }>`select count(*) from alert_groups g
    where ${among('organization_id', scope.organizationIds)} and id <> ${id} and not ${IS_HARMLESS}
      and id = any(array(
        select other.group_id from damage_attacks own
        join damage_attacks other using (organization_id, agent_id, attack_id)
        where ${among('own.organization_id', scope.organizationIds)} and own.group_id = ${id}
          and attack_id <> '' and agent_id = (select agent_id from alert_groups
            where ${among('organization_id', scope.organizationIds)} and id = ${id})
      ))`,
  );
  return row?.count ?? 0;
}

export function recoveryFrom(shares: Share[]): Omit<DamageRecovery, 'other_alerts'> {
  const byReason = new Map<string, number>();
  let keptUntil: Date | null = null;
  for (const { code, state, files, kept_until } of shares) {
    if (state === 'backup') byReason.set(code, (byReason.get(code) ?? 0) + files);
    if (state === 'restorable' && kept_until && (!keptUntil || kept_until < keptUntil))
      keptUntil = kept_until;
  }
  return {
    ...countsOf(shares),
    reasons: [...byReason]
      .map(([code, files]) => ({ code, reason: recoverySentence(code), files }))
      .sort((one, other) => other.files - one.files || one.code.localeCompare(other.code)),
    kept_until: isoOrNull(keptUntil),
  };
}

export async function recoveryOf(
  services: Services,
  scope: DamageScope,
  filters: Filters,
): Promise<DamageRecovery> {
  return {
    ...recoveryFrom(
      await sharesOf(services, await narrowedBySearch(services, scope, filters), filters),
    ),
    other_alerts: filters.alert_id ? await otherAlertsOf(services, scope, filters.alert_id) : 0,
  };
}
