/** How many folders, files and hosts a list of damage has. */
import type { DamageTotals } from '@redoubt/shared-contracts/damage';
import { sql, type RawBuilder } from 'kysely';
import type { Services } from '../../core/services';
import { searchFolders } from './folder-search';
import { narrowedBySearch } from './host-search';
import { foldersIn, UNDECIDED, type CountedFolder } from './matching-folders';
import { searchPaths } from './path-search';
import { rowsIn } from './read';
import { stateOf } from './recovery-code';
import { sumsIn } from './recovery-sums';
import { needsFiles, type DamageScope, type Filters } from './scope';

type FromSums = Omit<DamageTotals, 'hosts'> & { hosts: string[]; undecided: CountedFolder[] };

function totalsFromSums(scope: DamageScope, filters: Filters): RawBuilder<FromSums> {
  const { recovery, ...others } = filters;
  const totalsOver = (
    folders: RawBuilder<unknown>,
    undecided: RawBuilder<unknown>,
  ): RawBuilder<FromSums> =>
    sql`select coalesce(sum(folders), 0)::bigint as total, coalesce(sum(files), 0)::bigint as files,
      coalesce(json_agg(agent_id), '[]') as hosts, ${undecided} as undecided
    from (select agent_id, count(*) as folders, sum(files) as files from (${folders}) as whole group by agent_id) as hosts`;

  // The sums by recovery count each file once, so they answer that filter if it is the only one.
  if (recovery?.length && !needsFiles(others) && !others.kind?.length) {
    const folders = sql`select agent_id, sum(files) as files from ${sumsIn(scope, others)}
      where ${stateOf(sql`code`)} = any(${recovery}) group by agent_id, folder_id`;
    return totalsOver(folders, sql`'[]'::json`);
  }
  return sql`with folders as materialized (
      select organization_id, agent_id, folder_id, files, size, is_found, passes_filters, is_whole
      from (${foldersIn(scope, filters)}) as sums
    )
    ${totalsOver(sql`select * from folders where is_whole`, UNDECIDED)}`;
}

export async function totalsOf(
  services: Services,
  wider: DamageScope,
  filters: Filters,
): Promise<DamageTotals> {
  const scope = await narrowedBySearch(services, wider, filters);
  const [row] = await rowsIn(services, scope, totalsFromSums(scope, filters));
  const { total, files, hosts, undecided } = row as FromSums;
  const { whole, partly } = await searchPaths(services, scope, filters, undecided);
  const found = [...whole, ...(await searchFolders(services, scope, filters, partly))];
  return {
    total: total + found.length,
    files: found.reduce((sum, folder) => sum + folder.files, files),
    hosts: new Set([...hosts, ...found.map(({ agent_id }) => agent_id)]).size,
  };
}
