import {
  damageReport,
  reportedFile,
  DAMAGE_REPORT_LIMITS,
  type DamageReport,
} from '@redoubt/shared-contracts/damage-report';
import { fileAction, FINDING_LIMITS } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import { z } from 'zod';
import { timeOrEmpty } from '../agent-protocol/read-finding';
import type { Host } from '../agents/lock';
import { liveKind } from '../alerts/groups';
import type { Queries } from '../database/database';
import { json, storable } from '../database/text';
import { validate } from '../http/validation';
import type { Services } from '../services';
import { recordReports, type FiledReport } from './record';

/** A later agent may know further words. */
const forgivingReport = damageReport.extend({
  files: z
    .array(
      reportedFile.extend({
        action: fileAction.catch('changed'),
        attribution: reportedFile.shape.attribution.catch('probable'),
        at: timeOrEmpty,
      }),
    )
    .max(DAMAGE_REPORT_LIMITS.files),
});

/** A time that cannot be read becomes that of its arrival. */
export function damageReader(
  receivedAt: Date,
): (data: unknown) => DamageReport | { problem: string } {
  return (data) => {
    const result = validate(forgivingReport, data, 'data');
    if ('error' in result) return { problem: result.error.message };
    for (const file of result.value.files) file.at ||= receivedAt.toISOString();
    return result.value;
  };
}

/**
 * Files each report under the latest finding of its attack. One that has none, because the program
 * is allowed or its variant is off, is about no alert. The host must be locked.
 */
export async function storeDamage(
  { live, now }: Services,
  tx: Queries,
  host: Host,
  reports: DamageReport[],
): Promise<void> {
  const { organization_id, id: agent_id } = host;
  const filed: FiledReport[] = [];
  for (const report of reports) {
    const { attack_id, files, gaps, ended } = report;
    const finding = await tx
      .selectFrom('findings')
      .select(['id', 'group_id', 'variant'])
      .where((eb) => eb.and({ organization_id, agent_id }))
      .where(sql<boolean>`attack_id = ${storable(attack_id)}`)
      .orderBy('serial', 'desc')
      .limit(1)
      .executeTakeFirst();
    if (!finding?.group_id) continue;
    const stored = await tx
      .insertInto('damage_reports')
      .values({
        organization_id,
        finding_id: finding.id,
        received_at: now(),
        files: json(files, FINDING_LIMITS.text),
        gaps: json(gaps, FINDING_LIMITS.text),
        ended,
      })
      .returning(['serial', 'received_at'])
      .executeTakeFirstOrThrow();
    filed.push({ ...report, ...stored, group_id: finding.group_id });
    live.hint('update', liveKind(finding.variant, 'alert'), organization_id, [finding.group_id]);
  }
  await recordReports(tx, host, filed);
}
