import { withinVariants } from '@redoubt/detection';
import { variant, type Finding } from '@redoubt/shared-contracts/findings';
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import type { AlertItem } from '../../core/database/tables/notifications';
import { json } from '../../core/database/text';
import type { Host } from '../../core/hosts/keys';
import { liveKind } from '../../core/live/variants';
import type { Services } from '../../core/services';
import { UNSEEN_SUSPICIOUS } from '../../fleet/agent-queries/filters';
import { organizationPolicyOf } from '../../policy/effective/organization-policy';
import { addToGroups, type Addition } from '../../triage/alerts/grouping';
import { byGroupKey } from '../../triage/alerts/program';
import { summarise } from '../../triage/alerts/summary';
import { recordFindings } from '../../triage/damage/record';
import { settleUnattendedDrills } from '../../triage/drills/alerts';
import { recordLeadUp } from '../../triage/incidents/lead-up';
import { notify } from '../../triage/notifications/notify';
import { withoutAllowed } from './suppress';

interface Batch {
  tx: Queries;
  live: Services['live'];
  host: Host;
  at: Date;
  /** Groups that this batch has opened or made more severe. */
  news: AlertItem[];
}

interface Placed {
  finding: Finding;
  group_id: string | null;
  position: number | null;
}

/** Stores one host's findings, oldest first, and keeps their groups up. The host must be locked. */
export async function storeFindings(
  services: Services,
  tx: Queries,
  host: Host,
  reported: Finding[],
): Promise<void> {
  const { variants, allowLists } = await organizationPolicyOf(
    tx,
    host.organization_id,
    services.now(),
  );
  const wanted = reported.flatMap((finding) => withinVariants(finding, variants) ?? []);
  const findings = await withoutAllowed(services, tx, host, wanted, allowLists);
  if (!findings.length) return;
  const batch: Batch = { tx, live: services.live, host, at: services.now(), news: [] };

  const byGroup = byGroupKey(
    findings.filter(({ level }) => level === 'alert'),
    host.organization_id,
  );
  const placed = await countSuspicious(
    batch,
    findings.filter(({ level }) => level === 'suspicious'),
  );
  const additions = await addToGroups(tx, host, byGroup, batch.at);
  for (const addition of additions) placed.push(...announce(batch, addition));

  // A parameter for each column costs far less to build and to plan than one for each value.
  const column = (valueOf: (row: Placed) => string | number | null): RawBuilder<unknown> =>
    sql`string_to_table(${placed.map(valueOf).join('\n')}, E'\\n', '')`;
  const { rows } = await sql<{
    serial: number;
  }>`insert into findings (organization_id, agent_id, received_at, id, variant, group_id, position, data, attack_id)
    select ${host.organization_id}, ${host.id}, ${batch.at}, gen_random_uuid(), variant, group_id::uuid, position::bigint, data::jsonb,
      attack_id::jsonb #>> '{}'
    from rows from (
      ${column((row) => row.finding.variant)}, ${column((row) => row.group_id)},
      ${column((row) => row.position)}, ${column((row) => json(row.finding))},
      ${column(({ finding }) => json(finding.attack_id ?? null))}
    ) as placed (variant, group_id, position, data, attack_id)
    returning serial`.execute(tx);
  const alerting = placed.flatMap(({ finding, group_id }, index) =>
    group_id ? { data: finding, group_id, serial: rows[index]!.serial, received_at: batch.at } : [],
  );
  await recordFindings(tx, host, alerting);
  await recordLeadUp(services, tx, host, findings, batch.at);
  if (alerting.length)
    services.hooks.incidentTasksAdded(host.organization_id, batch.news.length > 0);
  const unattended = await settleUnattendedDrills(services, tx, host, additions);
  const news = batch.news.filter(({ entity_id }) => !unattended.includes(entity_id));
  await notify(services, tx, host.organization_id, news);
}

function announce({ live, host, news }: Batch, { id, findings, open, tally }: Addition): Placed[] {
  const [{ variant, drill }] = findings;
  const { organization_id, hostname } = host;
  if (tally.severity !== open?.severity) {
    const { severity, rule_title: rule } = tally;
    news.push({
      kind: 'alert',
      entity_id: id,
      variant,
      drill,
      hostname,
      severity,
      rule,
      summary: summarise(tally),
      previous_severity: open?.severity,
    });
  }
  live.hint(open ? 'update' : 'create', liveKind(variant, 'alert'), organization_id, [id]);
  const first = (open?.count ?? 0) + 1;
  return findings.map((finding, index) => ({ finding, group_id: id, position: first + index }));
}

async function countSuspicious({ tx, live, host }: Batch, findings: Finding[]): Promise<Placed[]> {
  const { organization_id, id } = host;
  for (const name of variant.options) {
    const count = findings.filter((finding) => finding.variant === name).length;
    if (!count) continue;
    const counter = UNSEEN_SUSPICIOUS[name];
    await tx
      .updateTable('agents')
      .set(counter, (eb) => eb(counter, '+', count))
      .where((eb) => eb.and({ organization_id, id }))
      .execute();
    live.hint('create', liveKind(name, 'suspicious_process'), organization_id, []);
    live.hint('update', 'agent', organization_id, [id]);
  }
  return findings.map((finding) => ({ finding, group_id: null, position: null }));
}
