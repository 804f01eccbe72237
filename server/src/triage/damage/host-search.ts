/** Rules out the hosts on which a search finds nothing. That needs only the index of paths, and stops at a host's first match. */
import { sql } from 'kysely';
import { among } from '../../core/database/queries';
import type { Services } from '../../core/services';
import { PATHS_AT_ONCE, readInParts, type Part } from './path-parts';
import { pathHas } from './path-search';
import { LAST_KEY, MAX_KEY_LENGTH } from './paths';
import { rowsIn } from './read';
import { FILE_COUNT, narrowedTo, type DamageScope, type Filters, type HostKey } from './scope';
import { isNamedBy } from './slices';

type Host = HostKey & { size: number; is_named: boolean };

function hostsIn(services: Services, scope: DamageScope, filters: Filters): Promise<Host[]> {
  const inScope = among('organization_id', scope.organizationIds);
  return rowsIn(
    services,
    scope,
    sql<Host>`select organization_id, agent_id, sum(${FILE_COUNT}) as size,
        agent_id in (select id from agents where ${inScope} and ${isNamedBy(filters)}) as is_named
      from damaged_folders where ${inScope} group by organization_id, agent_id order by organization_id, agent_id`,
  );
}

interface Outcome {
  may_match: boolean;
  /** Null if the host was read to its end. */
  last_key: string | null;
}

/**
 * One for each part. A long path is not whole in the index, so it may always match. The last key must
 * be a plain column: under row security, an expression would not bound the scan of the index.
 */
function outcomesOf(
  services: Services,
  scope: DamageScope,
  search: string,
  parts: Part<Host>[],
): Promise<Outcome[]> {
  const hosts = parts.map(({ of }) => of);
  const keys = sql`select path_key from damaged_files
    where organization_id = organization and agent_id = agent and path_key > after_key`;
  return rowsIn(
    services,
    narrowedTo(scope, hosts),
    sql<Outcome>`select nullif(last_key, ${LAST_KEY}) as last_key, (
        ${keys} and path_key <= part.last_key
          and (${pathHas(sql`path_key`, search)} or octet_length(path_key) > ${MAX_KEY_LENGTH})
        order by path_key limit 1
      ) is not null as may_match
      from (
        select *, coalesce(case when size > ${PATHS_AT_ONCE.rows}
          then (${keys} order by path_key offset ${PATHS_AT_ONCE.rows - 1} limit 1) end, ${LAST_KEY}) as last_key
        from unnest(
          ${hosts.map((host) => host.organization_id)}::uuid[], ${hosts.map((host) => host.agent_id)}::uuid[],
          ${hosts.map((host) => host.size)}::bigint[], ${parts.map(({ after }) => after)}::text[]
        ) with ordinality as part (organization, agent, size, after_key, place) offset 0
      ) as part order by place`,
  );
}

/** The scope without those hosts. It stays as it is where another filter leaves fewer paths to read. */
export async function narrowedBySearch(
  services: Services,
  scope: DamageScope,
  filters: Filters,
): Promise<DamageScope> {
  const { search, agent_id, alert_id, incident_id, folder } = filters;
  if (!search || agent_id || alert_id || incident_id || folder !== undefined) return scope;
  const all = await hostsIn(services, scope, filters);
  const hosts = all.filter(({ is_named }) => is_named);
  const others = all.filter(({ is_named }) => !is_named);
  await readInParts(others, async (batch) => {
    const outcomes = await outcomesOf(services, scope, search, batch);
    return batch.flatMap(({ of }, place) => {
      const { may_match, last_key } = outcomes[place] as Outcome;
      if (may_match) hosts.push(of);
      return last_key && !may_match ? { of, after: last_key } : [];
    });
  });
  return { ...scope, hosts };
}
