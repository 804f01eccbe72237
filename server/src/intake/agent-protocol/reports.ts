import type { ReportsAnswer, ReportsBody } from '@redoubt/shared-contracts/agent-protocol';
import type { Queries } from '../../core/database/database';
import { cut } from '../../core/database/text';
import { partsOf } from '../../core/overload/size';
import type { Services } from '../../core/services';
import type { AgentCaller } from '../../identity/access/callers';
import { lockCallingAgent } from './calling-agent';
import { REPORT_KINDS, type Intake } from './report-kinds';

export interface ReadReports {
  stream: string;
  intakes: Intake[];
  /** The number of the last report of each transaction. */
  partEnds: number[];
  rejected: ReportsAnswer['rejected'];
}

export function readReports(services: Services, { stream, reports }: ReportsBody): ReadReports {
  const intakes = new Map([...REPORT_KINDS].map(([name, start]) => [name, start(services)]));
  const rejected: ReportsAnswer['rejected'] = [];
  const sizes: { seq: number; bytes: number }[] = [];
  const ordered = reports.toSorted((one, other) => one.seq - other.seq);
  for (const { seq, kind, data } of ordered) {
    const read = intakes.get(kind)?.add(seq, data) ?? {
      problem: `kind: This server does not know "${cut(kind, 100)}"`,
    };
    if ('problem' in read) rejected.push({ seq, message: read.problem });
    sizes.push({ seq, bytes: 'bytes' in read ? read.bytes : 0 });
  }
  const parts = [...partsOf(sizes, ({ bytes }) => bytes, services.load.reports.maxPartBytes)];
  // A transaction stores kind by kind, and damage that follows a restore must not count as undone by it.
  const restoreEnds = ordered.filter(
    ({ kind }, index) => kind === 'restore' && ordered[index + 1]?.kind !== kind,
  );
  const partEnds = [
    ...parts.map((part) => Math.max(...part.map(({ seq }) => seq))),
    ...restoreEnds.map(({ seq }) => seq),
  ].sort((one, other) => one - other);
  return { stream, intakes: [...intakes.values()], partEnds, rejected };
}

/** If it fails part of the way, the batch is sent again, and what was stored is skipped. */
export async function storeReports(
  services: Services,
  caller: AgentCaller,
  batch: ReadReports,
): Promise<ReportsAnswer> {
  const { database, load, log } = services;
  const { organizationId, agentId } = caller;
  const { partEnds, rejected } = batch;
  if (rejected.length) {
    log.warn({ agentId, count: rejected.length, first: rejected[0] }, 'Reports were rejected');
  }

  let acknowledged = 0;
  for (const last of partEnds) {
    if (last <= acknowledged) continue;
    acknowledged = await load.reports.queue.run(organizationId, () =>
      database.scoped([organizationId], (tx) => storeUpTo(services, tx, caller, batch, last)),
    );
  }
  return { acknowledged, rejected };
}

export function takeReports(
  services: Services,
  caller: AgentCaller,
  body: ReportsBody,
): Promise<ReportsAnswer> {
  return storeReports(services, caller, readReports(services, body));
}

/** The stream's high-water mark commits with the reports, so one that is sent twice counts once. */
async function storeUpTo(
  { now }: Services,
  tx: Queries,
  caller: AgentCaller,
  { stream, intakes }: ReadReports,
  last: number,
): Promise<number> {
  const host = await lockCallingAgent(tx, caller, stream);
  const key = { organization_id: caller.organizationId, agent_id: host.id, stream };
  const known = await tx
    .selectFrom('agent_streams')
    .select('acknowledged')
    .where((eb) => eb.and(key))
    .executeTakeFirst();
  const mark = known?.acknowledged ?? 0;

  for (const intake of intakes) await intake.store(tx, host, mark, last);

  const progress = { acknowledged: Math.max(mark, last), last_report: now() };
  await tx
    .insertInto('agent_streams')
    .values({ ...key, ...progress })
    .onConflict((conflict) =>
      conflict.columns(['organization_id', 'agent_id', 'stream']).doUpdateSet(progress),
    )
    .execute();
  return progress.acknowledged;
}
