/** The damage of all of an incident's alerts. */
import { damageKind, type DamageGap } from '@redoubt/shared-contracts/damage';
import { reasonsOf } from '@redoubt/shared-contracts/damage-gaps';
import type { IncidentDamage } from '@redoubt/shared-contracts/incident-report';
import { recoverySentence } from '@redoubt/shared-contracts/recovery-codes';
import { sql, type RawBuilder } from 'kysely';
import type { Row } from '../../../core/database/tables';
import type { Cell } from '../../../core/exports/csv';
import { shownNameOf } from '../../../core/hosts/names';
import type { Services } from '../../../core/services';
import { listGaps } from '../../damage/gaps';
import { rowsIn } from '../../damage/read';
import { countsOf, recoveryFrom, type Share } from '../../damage/recovery';
import { recoveryCode, stateOf, withRecoveryFacts } from '../../damage/recovery-code';
import type { DamageScope } from '../../damage/scope';
import type { IncidentKey } from '../store';
import { ofIncident } from './hosts';

const FILES_PER_READ = 2000;

function damageScope({ now }: Services, incident: IncidentKey, signal: AbortSignal): DamageScope {
  return { organizationIds: [incident.organization_id], variant: 'ransomware', now: now(), signal };
}

/** For a table of damage. An alert that was judged harmless destroyed nothing. */
function isOfIncident(incident: IncidentKey): RawBuilder<boolean> {
  return sql`organization_id = ${incident.organization_id}
    and group_id in (select group_id from incident_alerts where ${ofIncident(incident)} and not is_harmless)`;
}

/**
 * The sums serve for the files that no other alert overrides. Each of the rest counts unless it has already,
 * as has a file that both a machine's agent and its logs name.
 */
function countedFiles(incident: IncidentKey): RawBuilder<unknown> {
  return sql`(
    with pairs as (
      select distinct agent_id as host_id, logged_by from incident_alerts
      where ${ofIncident(incident)} and logged_by is not null
    ), contested as (
      select agent_id from recovery_sums where ${isOfIncident(incident)} and recovery_overridden_by > 0 group by 1
      union select unnest(array[host_id, logged_by]) from pairs
    )
    select organization_id, agent_id, attack_id, recovery, files from recovery_sums
    where ${isOfIncident(incident)} and recovery_overridden_by = 0 and agent_id not in (select agent_id from contested)
    union all
    (select distinct on (2, path_key) organization_id, coalesce(host_id, agent_id), attack_id, recovery, 1
      from damaged_files left join pairs on logged_by = agent_id
      where ${isOfIncident(incident)} and agent_id = any(array(select agent_id from contested))
      order by 2, path_key, recovery_overridden_by)
  ) as counted`;
}

type Pair = Record<'logged_by' | 'agent_id' | 'hostname', string>;

const PARTLY_FROM_LOGS =
  'Some files are known only from logs, which show only the changes that they are set to record.';

/** What a machine's logs may have missed is listed under its agent. */
function byMachine(gaps: DamageGap[], pairs: Pair[]): DamageGap[] {
  const agents = new Map(pairs.map(({ logged_by, ...agent }) => [logged_by, agent]));
  const merged = new Map<string, DamageGap>();
  for (const given of gaps) {
    const agent = agents.get(given.agent_id);
    const gap = { ...given, ...agent, monitor_only: given.monitor_only && !agent };
    if (agent) gap.reasons = [...reasonsOf(gap), PARTLY_FROM_LOGS];
    const known = merged.get(gap.agent_id);
    merged.set(
      gap.agent_id,
      known
        ? {
            ...known,
            unnamed_files: known.unnamed_files + gap.unnamed_files,
            disk_overwritten: known.disk_overwritten || gap.disk_overwritten,
            coverage_problems: [...known.coverage_problems, ...gap.coverage_problems],
            dropped_reports: known.dropped_reports + gap.dropped_reports,
            causes: [...known.causes, ...gap.causes],
            reasons: [...new Set([...known.reasons, ...gap.reasons])],
          }
        : gap,
    );
  }
  return [...merged.values()];
}

export async function damageOf(
  services: Services,
  incident: IncidentKey,
  signal: AbortSignal,
): Promise<IncidentDamage> {
  const scope = damageScope(services, incident, signal);
  const shares = await rowsIn(
    services,
    scope,
    sql<Share & { agent_id: string }>`
      select agent_id, code, ${stateOf(sql`code`)} as state, sum(files) as files, min(kept_until) as kept_until
      from (select agent_id, files, kept_until, ${recoveryCode(scope)} as code
        from ${countedFiles(incident)} ${withRecoveryFacts(scope)}) as coded
      group by agent_id, code`,
  );
  const hosts = [...new Set(shares.map(({ agent_id }) => agent_id))].map((id) => ({
    agent_id: id,
    ...countsOf(shares.filter(({ agent_id }) => agent_id === id)),
  }));
  const filters = { scope: 'organization', all_variants: true, incident_id: incident.id } as const;
  const gaps = await listGaps(services, scope, filters);
  const pairs = await rowsIn(
    services,
    scope,
    sql<Pair>`select distinct logged_by, agent_id, ${shownNameOf('incident_alerts')} as hostname
      from incident_alerts where ${ofIncident(incident)} and logged_by is not null`,
  );
  return { ...recoveryFrom(shares), hosts, gaps: byMachine(gaps, pairs) };
}

type File = Pick<
  Row<'damaged_files'>,
  'agent_id' | 'group_id' | 'path_key' | 'long_path' | 'kind' | 'new_path' | 'damaged_at'
> & { hostname: string; code: string; state: string };

/** A header, and then a row for each file. */
export async function* damagedFileTable(
  services: Services,
  incident: IncidentKey,
  agentIds: string[],
  signal: AbortSignal,
): AsyncGenerator<Cell[][]> {
  const scope = damageScope(services, incident, signal);
  yield [
    ['host', 'path', 'damage', 'damaged_at_by_host_clock', 'now_at', 'recovery', 'why', 'alert_id'],
  ];
  for (const agentId of agentIds) {
    for (let cursor: string | undefined = ''; cursor !== undefined;) {
      const files: File[] = await rowsIn(
        services,
        scope,
        sql<File>`select *, ${stateOf(sql`code`)} as state from (
          select agent_id, group_id, path_key, long_path, kind, new_path, damaged_at,
            ${shownNameOf('files')} as hostname, ${recoveryCode(scope)} as code
          from (select distinct on (path_key) * from damaged_files
            where ${isOfIncident(incident)} and agent_id = ${agentId} and path_key > ${cursor}
            order by path_key, recovery_overridden_by limit ${FILES_PER_READ}) as files
          ${withRecoveryFacts(scope, { agent_id: agentId })}
        ) as coded order by path_key`,
      );
      yield files.map((file) => [
        file.hostname,
        file.long_path ?? file.path_key,
        damageKind.options[file.kind] ?? null,
        file.damaged_at,
        file.new_path,
        file.state,
        recoverySentence(file.code),
        file.group_id,
      ]);
      cursor = files.length === FILES_PER_READ ? files.at(-1)?.path_key : undefined;
    }
  }
}
