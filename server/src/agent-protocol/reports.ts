import type { ReportsAnswer, ReportsBody } from '@redoubt/shared-contracts/agent-protocol';
import type { Finding } from '@redoubt/shared-contracts/findings';
import type { AgentCaller } from '../access/callers';
import { lockAgent } from '../agents/lock';
import { storeFindings } from '../alerts/ingest';
import { cut } from '../database/text';
import type { Services } from '../services';
import { findingReader } from './read-finding';

/** The stream's high-water mark commits with the batch, so a batch sent twice counts once. */
export async function takeReports(
  services: Services,
  { organizationId, agentId }: AgentCaller,
  { stream, reports }: ReportsBody,
): Promise<ReportsAnswer> {
  const { database, log, now } = services;
  const readFinding = findingReader(now());
  const findings = new Map<number, Finding>();
  const rejected: ReportsAnswer['rejected'] = [];
  for (const { seq, kind, data } of reports.toSorted((one, other) => one.seq - other.seq)) {
    const read =
      kind === 'finding'
        ? readFinding(data)
        : { problem: `kind: This server does not know "${cut(kind, 100)}"` };
    if ('problem' in read) rejected.push({ seq, message: read.problem });
    else findings.set(seq, read);
  }
  if (rejected.length) {
    log.warn({ agentId, count: rejected.length, first: rejected[0] }, 'Reports were rejected');
  }

  return database.scoped([organizationId], async (tx) => {
    const host = await lockAgent(tx, organizationId, agentId);
    const key = { organization_id: organizationId, agent_id: agentId, stream };
    const known = await tx
      .selectFrom('agent_streams')
      .select('acknowledged')
      .where((eb) => eb.and(key))
      .executeTakeFirst();
    const mark = known?.acknowledged ?? 0;

    const fresh = [...findings].filter(([seq]) => seq > mark).map(([, finding]) => finding);
    await storeFindings(services, tx, host, fresh);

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
