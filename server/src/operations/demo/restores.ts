/** Sample hosts have no files. They answer a restore from the damage that they reported, as an agent would. */
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { DeliveredCommand } from '@redoubt/shared-contracts/agent-protocol';
import {
  restoreOrder,
  type RestoredFile,
  type RestoreOrder,
  type RestoreReport,
} from '@redoubt/shared-contracts/copies';
import { chunksOf } from '../../core/database/queries';
import type { Services } from '../../core/services';
import { takeReports } from '../../intake/agent-protocol/reports';
import { folderOf } from '../../triage/damage/paths';
import { pollFor, type SampleHost } from './hosts';

/** Slow enough for the progress to be seen. */
const STEP = { files: 100, ms: 400 };

async function resultsFor(
  { database, now }: Services,
  { agent }: SampleHost,
  { attack_ids, folder, paths }: RestoreOrder,
): Promise<(RestoredFile & { hasLeftover: boolean })[]> {
  const reports = await database.unscoped
    .selectFrom('findings as f')
    .innerJoin('damage_reports as d', 'd.finding_id', 'f.id')
    .leftJoin('kept_attacks as k', 'k.attack_id', 'f.attack_id')
    .select(['f.attack_id', 'd.files', 'k.kept_until'])
    .where('f.organization_id', '=', agent.organizationId)
    .where('f.agent_id', '=', agent.agentId)
    .where('f.attack_id', 'in', attack_ids)
    .orderBy('d.serial', 'desc')
    .$narrowType<{ attack_id: string }>()
    .execute();
  return reports.flatMap(({ attack_id, files, kept_until }) =>
    files
      .filter(
        ({ path }) => (paths?.includes(path) ?? true) && (!folder || folderOf(path) === folder),
      )
      .map(({ path, copy, new_path }) => {
        const detail = copy === 'kept' && kept_until && kept_until <= now() ? 'expired' : copy;
        return detail === 'kept'
          ? { attack_id, path, outcome: 'restored', hasLeftover: !!new_path }
          : { attack_id, path, outcome: 'no_copy', detail, hasLeftover: false };
      }),
  );
}

export async function restore(
  services: Services,
  host: SampleHost,
  { id, data }: DeliveredCommand,
): Promise<void> {
  const order = restoreOrder.parse(data);
  await pollFor(services, host, { results: [{ id, state: 'running' }] });
  const results = await resultsFor(services, host, order);
  const [stream, started_at] = [randomUUID(), services.now().toISOString()];
  let [seq, done, leftovers_moved] = [0, 0, 0];
  for (const files of chunksOf(results, STEP.files)) {
    await delay(STEP.ms);
    done += files.length;
    leftovers_moved += files.filter(({ hasLeftover }) => hasLeftover).length;
    const report: RestoreReport = {
      ...{ restore_id: id, origin: 'command', attack_ids: order.attack_ids, started_at },
      ...{ files, done, total: results.length, leftovers_moved, leftovers_left: 0 },
      ended: done === results.length,
    };
    const reports = [{ seq: ++seq, kind: 'restore', data: report }];
    await takeReports(services, host.agent, { stream, reports });
  }
  const restored = results.filter(({ outcome }) => outcome === 'restored').length;
  const message = `Restored ${restored} of ${results.length} sample files.`;
  await pollFor(services, host, { results: [{ id, state: 'done', message }] });
}
