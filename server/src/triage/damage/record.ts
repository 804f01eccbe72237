/** Keeps the list to restore up as findings and reports are stored. The host must be locked. */
import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import { FINDING_LIMITS, type Finding } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import type { AttackFacts, Hit } from '../../core/database/tables/damage';
import { cut, storable } from '../../core/database/text';
import type { AgentKey } from '../../core/hosts/keys';
import { changeHits, rowsFor } from './hit-store';
import { hitsOf, receivedSpan, withHit, type FileList } from './hits';

/** One is enough to mark a list as incomplete. */
const MAX_CAUSES = 100;
const NO_FACTS = {
  unnamed_files: 0,
  disk_overwritten: false,
  causes: [],
  last_report: 0,
  ended: false,
};

type Filed = Pick<FileList, 'group_id' | 'serial' | 'received_at'>;
export type FiledFinding = Filed & { data: Finding };
export type FiledReport = Filed & DamageReport;

async function addFiles(tx: Queries, host: AgentKey, lists: FileList[]): Promise<void> {
  const added = new Map<string, Hit[]>();
  for (const hit of hitsOf(lists))
    added.set(hit.path_key, withHit(added.get(hit.path_key) ?? [], hit));
  await changeHits(tx, host, [...added.keys()], (hits, key) =>
    (added.get(key) ?? []).reduce(withHit, hits),
  );
}

function factsOf(
  { group_id, received_at }: Filed,
  attackId: string | undefined,
  known: Partial<AttackFacts>,
): AttackFacts {
  return Object.assign(
    { group_id, attack_id: storable(attackId ?? ''), first_received_at: received_at, received_at },
    NO_FACTS,
    known,
  );
}

/** `all` is oldest first. The first of each attack becomes the sum of them. */
async function addFacts(tx: Queries, host: AgentKey, all: AttackFacts[]): Promise<void> {
  if (!all.length) return;
  const attacks = new Map<string, AttackFacts>();
  for (const facts of all) {
    const key = facts.group_id + facts.attack_id;
    const earlier = attacks.get(key);
    if (!earlier) {
      attacks.set(key, facts);
      continue;
    }
    Object.assign(earlier, receivedSpan(earlier, facts), {
      unnamed_files: earlier.unnamed_files + facts.unnamed_files,
      disk_overwritten: earlier.disk_overwritten || facts.disk_overwritten,
      causes: [...earlier.causes, ...facts.causes],
      last_report: facts.last_report,
      ended: facts.ended,
    });
  }
  await sql`insert into damage_attacks as old
    select * from ${rowsFor('damage_attacks', host, [...attacks.values()])}
    on conflict (organization_id, agent_id, attack_id, group_id) do update set
      first_received_at = least(old.first_received_at, excluded.first_received_at),
      received_at = greatest(old.received_at, excluded.received_at),
      unnamed_files = old.unnamed_files + excluded.unnamed_files,
      disk_overwritten = old.disk_overwritten or excluded.disk_overwritten,
      causes = case when old.causes @> excluded.causes then old.causes else (
        select jsonb_agg(cause) from (
          select distinct jsonb_array_elements(old.causes || excluded.causes) as cause limit ${MAX_CAUSES}
        ) as causes) end,
      last_report = greatest(old.last_report, excluded.last_report),
      ended = case when excluded.last_report > old.last_report then excluded.ended else old.ended end`.execute(
    tx,
  );
}

/** Each finding must come here once only, since the files that it did not name are added up. */
export async function recordFindings(
  tx: Queries,
  host: AgentKey,
  findings: FiledFinding[],
): Promise<void> {
  const lists = findings.map(({ data, group_id, serial, received_at }) => ({
    group_id,
    serial,
    received_at,
    files: data.files,
    attribution: data.process.attribution,
    attack_id: data.attack_id,
  }));
  await addFiles(tx, host, lists);
  const facts = findings
    // A script policy's alert is about a start, and tells of no attack on files.
    .filter(({ data }) => data.attack_id || !data.rule.id.startsWith('script-policy.'))
    .map((filed) => {
      const { attack_id, file_count, files, rule } = filed.data;
      return factsOf(filed, attack_id, {
        unnamed_files: attack_id ? 0 : Math.max(file_count - files.length, 0),
        disk_overwritten: rule.technique?.startsWith('T1561') ?? false,
      });
    });
  await addFacts(tx, host, facts);
}

export async function recordReports(
  tx: Queries,
  host: AgentKey,
  reports: FiledReport[],
): Promise<void> {
  await addFiles(tx, host, reports);
  const short = (text: string): string => cut(text, FINDING_LIMITS.text);
  const facts = reports.map((report) =>
    factsOf(report, report.attack_id, {
      causes: report.gaps.map(({ cause, detail }) => ({
        cause: short(cause),
        detail: detail && short(detail),
      })),
      last_report: report.serial,
      ended: report.ended,
    }),
  );
  await addFacts(tx, host, facts);
}
