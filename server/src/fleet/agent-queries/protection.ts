/** The one definition of Protected. Every row, filter, export, count and report takes it from here. */
import { variant as variants, type Variant } from '@redoubt/shared-contracts/findings';
import type {
  OrganizationProtection,
  ProtectionGap,
  ProtectionState,
} from '@redoubt/shared-contracts/protection';
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { statusAt } from '../../core/hosts/status';
import type { Services } from '../../core/services';
import {
  accessibleOrganizations,
  type OrganizationAccess,
} from '../../identity/access/organization-access';
import type { PolicyCore } from '../../policy/effective/host-policy';
import { MODE_SETTINGS } from '../../policy/layers/layers';
import { CAN_NAME_WRITERS, HAS_COVERAGE_PROBLEM } from './abilities';

/** Those in which an agent with this policy stops processes. */
export function enforcedVariants(policy: PolicyCore['policy']): Variant[] {
  return variants.options.filter(
    (variant) => (policy.variants?.includes(variant) ?? true) && !policy[MODE_SETTINGS[variant]],
  );
}

function gapTests(variant: Variant, now: Date): Record<ProtectionGap, RawBuilder<boolean>> {
  const hasPolled = sql`agents.coverage is not null`;
  return {
    offline: sql`(not ${hasPolled} or ${statusAt(now)} <> 'online')`,
    cannot_stop_processes: sql`(${hasPolled} and not ${CAN_NAME_WRITERS})`,
    lost_coverage: sql`(${HAS_COVERAGE_PROBLEM} or agents.watches_no_folder)`,
    alert_only_mode: sql`(${hasPolled} and ${sql.lit(variant)} <> all(agents.enforced_variants))`,
  };
}

/** For a query on `agents`. Null for a revoked host. */
export function protectionAt(variant: Variant, now: Date): RawBuilder<ProtectionState | null> {
  const { offline, ...others } = gapTests(variant, now);
  return sql`(case
    when agents.revoked_at is not null then null
    when agents.source <> 'agent' then 'monitor_only'
    when ${offline} then 'dark'
    when ${sql.join(Object.values(others), sql` or `)} then 'alert_only'
    else 'protected'
  end)`;
}

/** For a query on `agents`. */
export function protectionGapsAt(variant: Variant, now: Date): RawBuilder<ProtectionGap[]> {
  const gaps = Object.entries(gapTests(variant, now)).map(
    ([gap, test]) =>
      sql`case when agents.revoked_at is null and agents.source = 'agent' and ${test} then ${sql.lit(gap)} end`,
  );
  return sql`array_remove(array[${sql.join(gaps)}], null)`;
}

/** One pass over the hosts for each variant, however many organizations there are. */
export async function countProtection(
  tx: Queries,
  organizations: { entity_id: string; variants: Variant[] }[],
  now: Date,
): Promise<OrganizationProtection[]> {
  const rows: OrganizationProtection[] = [];
  for (const variant of variants.options) {
    const ids = organizations.flatMap((each) =>
      each.variants.includes(variant) ? each.entity_id : [],
    );
    const counted = await tx
      .selectFrom('agents')
      .select(['organization_id', protectionAt(variant, now).as('state')])
      .select(sql<number>`count(*)`.as('total'))
      .where(among('organization_id', ids))
      .where('same_host_as', 'is', null)
      .groupBy(['organization_id', 'state'])
      .execute();
    const counts = new Map(
      ids.map((id) => [id, { protected: 0, alert_only: 0, monitor_only: 0, dark: 0 }]),
    );
    for (const { organization_id, state, total } of counted) {
      const hosts = counts.get(organization_id);
      if (hosts && state) hosts[state] = total;
    }
    for (const [organization_id, hosts] of counts) rows.push({ organization_id, variant, hosts });
  }
  return rows;
}

/** For every organization that the caller may enter. */
export async function listProtection(
  { database, now }: Services,
  access: OrganizationAccess,
): Promise<OrganizationProtection[]> {
  const open = (await accessibleOrganizations(database.unscoped, access)).filter(
    ({ blocked_by }) => !blocked_by,
  );
  const ids = open.map(({ entity_id }) => entity_id);
  return database.scoped(ids, (tx) => countProtection(tx, open, now()));
}
