import type { ReportsAnswer, ReportsBody } from '@redoubt/shared-contracts/agent-protocol';
import type { AgentCaller } from '../access/callers';
import { cut } from '../database/text';
import type { Services } from '../services';
import { REPORT_KINDS } from './report-kinds';
import { lockSpeaker } from './speaker';

/** The stream's high-water mark commits with the batch, so a batch sent twice counts once. */
export async function takeReports(
  services: Services,
  caller: AgentCaller,
  { stream, reports }: ReportsBody,
): Promise<ReportsAnswer> {
  const { database, log, now } = services;
  const { organizationId, agentId } = caller;
  const intakes = new Map([...REPORT_KINDS].map(([name, start]) => [name, start(services)]));
  const rejected: ReportsAnswer['rejected'] = [];
  for (const { seq, kind, data } of reports.toSorted((one, other) => one.seq - other.seq)) {
    const intake = intakes.get(kind);
    const message = intake
      ? intake.add(seq, data)?.problem
      : `kind: This server does not know "${cut(kind, 100)}"`;
    if (message) rejected.push({ seq, message });
  }
  if (rejected.length) {
    log.warn({ agentId, count: rejected.length, first: rejected[0] }, 'Reports were rejected');
  }

  return database.scoped([organizationId], async (tx) => {
    const host = await lockSpeaker(tx, caller, stream);
    const key = { organization_id: organizationId, agent_id: host.id, stream };
    const known = await tx
      .selectFrom('agent_streams')
      .select('acknowledged')
      .where((eb) => eb.and(key))
      .executeTakeFirst();
    const mark = known?.acknowledged ?? 0;

    for (const intake of intakes.values()) await intake.store(tx, host, mark);

    const acknowledged = Math.max(mark, ...reports.map((report) => report.seq));
    const progress = { acknowledged, last_report: now() };
    await tx
      .insertInto('agent_streams')
      .values({ ...key, ...progress })
      .onConflict((conflict) =>
        conflict.columns(['organization_id', 'agent_id', 'stream']).doUpdateSet(progress),
      )
      .execute();
    return { acknowledged, rejected };
  });
}
