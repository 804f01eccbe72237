import type { AgentCondition, agentFilters } from '@redoubt/shared-contracts/agents';
import type { Variant } from '@redoubt/shared-contracts/findings';
import { NOTABLE_SKEW_MS } from '@redoubt/shared-contracts/limits';
import { sql, type RawBuilder, type SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Tables } from '../../core/database/tables';
import { contains } from '../../core/database/text';
import { statusAt } from '../../core/hosts/status';
import type { Scope } from '../../identity/access/scope';
import { CAN_NAME_WRITERS, HAS_COVERAGE_PROBLEM } from './abilities';
import { inAlertOnlyMode } from './alert-only';
import { protectionAt } from './protection';
import { isOutdated } from './version';

/** The agents in a scope, as one variant sees them. */
export type Fleet = Scope & { variant: Variant };

export type Filters = z.output<typeof agentFilters>;
export type Agents = SelectQueryBuilder<Tables, 'agents', object>;

export const UNSEEN_SUSPICIOUS = {
  ransomware: 'unseen_suspicious_processes',
  wiper: 'unseen_wiper_suspicious_processes',
} as const;

const SEARCHED = ['hostname', 'agents.name', 'system', 'platform', 'version'];

/** Tests for a query on `agents`. `offered` is `offeredVersion(config)`. */
export function conditionsAt(
  now: Date,
  offered: string,
): Record<AgentCondition, RawBuilder<boolean>> {
  const isOnline = sql`agents.source = 'agent' and agents.coverage is not null and ${statusAt(now)} = 'online'`;
  return {
    isolated: sql`isolated_until > ${now}`,
    // What a revoked agent last said is not known to hold, and no command can change it.
    suspended_processes: sql`(suspended <> '[]' and revoked_at is null)`,
    cloned: sql`cloned`,
    lost_coverage: sql`(${HAS_COVERAGE_PROBLEM} and revoked_at is null)`,
    wrong_clock: sql`abs(clock_skew_ms) >= ${NOTABLE_SKEW_MS}`,
    failed_drill: sql`(failed_drills <> '{}' and revoked_at is null)`,
    outdated: isOutdated(offered),
    cannot_stop: sql`(not ${CAN_NAME_WRITERS} and ${isOnline})`,
    // An agent says `off` unless its policy asks for copies. One that knows of no copies is outdated.
    cannot_keep: sql`(agents.copies_state not in ('on', 'off', 'starting') and ${isOnline})`,
  };
}

export function agentsIn(tx: Queries, scope: Pick<Scope, 'organizationIds'>): Agents {
  return tx
    .selectFrom('agents')
    .where(among('agents.organization_id', scope.organizationIds))
    .where('removed_at', 'is', null);
}

export async function agentsMatching(
  tx: Queries,
  fleet: Fleet,
  filters: Filters,
  now: Date,
  offered: string,
): Promise<Agents> {
  const { search, status, source, tag, version, protection, mode, condition } = filters;
  let query = agentsIn(tx, fleet);
  if (search) {
    const inTags = sql<boolean>`exists (select from unnest(tags) tag where ${contains(['tag'], search)})`;
    query = query.where((eb) => eb.or([contains(SEARCHED, search), inTags]));
  }
  if (status?.length) query = query.where(statusAt(now), 'in', status);
  if (source?.length) query = query.where('source', 'in', source);
  if (tag?.length) query = query.where(sql<boolean>`tags && ${tag}::text[]`);
  if (version?.length) query = query.where('version', 'in', version);
  const state = protectionAt(fleet.variant, now);
  if (protection?.length)
    query = query.where(state, 'in', protection).where('same_host_as', 'is', null);
  if (mode?.length) {
    const own = sql`case when source <> 'agent' then 'monitor_only'
      when ${await inAlertOnlyMode(tx, fleet, now)} then 'alert_only'
      when ${state} = 'protected' then 'protect' end`;
    query = query.where(own, 'in', mode);
  }
  if (condition?.length) {
    const conditions = conditionsAt(now, offered);
    query = query.where((eb) => eb.or(condition.map((name) => conditions[name])));
  }
  return query;
}
