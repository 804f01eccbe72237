import { randomUUID } from 'node:crypto';
import { variant, type Finding } from '@redoubt/shared-contracts/findings';
import type { Host } from '../agents/lock';
import type { Queries } from '../database/database';
import { json } from '../database/text';
import type { Services } from '../services';
import { liveKind, openGroup, tallyColumns, updateGroup } from './groups';
import { groupKey } from './program';
import { combine, tallyOf } from './tally';

type Siblings = [Finding, ...Finding[]];

interface Batch {
  tx: Queries;
  live: Services['live'];
  host: Host;
  at: Date;
}

interface Placed {
  finding: Finding;
  group_id: string | null;
  position: number | null;
}

const UNSEEN_COUNTERS = {
  ransomware: 'unseen_suspicious_processes',
  wiper: 'unseen_wiper_suspicious_processes',
} as const;

/** Stores one host's findings, oldest first, and keeps their groups up. The host must be locked. */
export async function storeFindings(
  { live, now }: Services,
  tx: Queries,
  host: Host,
  findings: Finding[],
): Promise<void> {
  if (!findings.length) return;
  const batch = { tx, live, host, at: now() };

  const byGroup = new Map<string, Siblings>();
  for (const finding of findings.filter(({ level }) => level === 'alert')) {
    const key = groupKey(finding);
    if (!byGroup.get(key)?.push(finding)) byGroup.set(key, [finding]);
  }
  const placed = await countSuspicious(
    batch,
    findings.filter(({ level }) => level === 'suspicious'),
  );
  for (const [key, siblings] of byGroup) placed.push(...(await addToGroup(batch, key, siblings)));

  const common = {
    organization_id: host.organization_id,
    agent_id: host.id,
    received_at: batch.at,
  };
  const rows = placed.map(({ finding, ...place }) => ({
    ...common,
    ...place,
    id: randomUUID(),
    variant: finding.variant,
    data: json(finding),
  }));
  await tx.insertInto('findings').values(rows).execute();
}

async function addToGroup(
  { tx, live, host, at }: Batch,
  key: string,
  findings: Siblings,
): Promise<Placed[]> {
  const [{ variant, drill }] = findings;
  const { organization_id, hostname } = host;
  const identity = { organization_id, agent_id: host.id, variant, group_key: key };
  const added = findings.map((finding) => tallyOf(finding, at)).reduce(combine);

  // Only the newest group receives findings, so an older one can always be reopened.
  const newest = await tx
    .selectFrom('alert_groups')
    .selectAll()
    .where((eb) => eb.and(identity))
    .orderBy('serial', 'desc')
    .limit(1)
    .executeTakeFirst();
  const open = newest?.dismissed ? undefined : newest;
  if (open) await updateGroup(tx, open, { ...tallyColumns(combine(open, added)), hostname });
  const id = open?.id ?? (await openGroup(tx, { ...identity, hostname, drill }, added));

  live.hint(open ? 'update' : 'create', liveKind(variant, 'alert'), organization_id, [id]);
  const first = (open?.count ?? 0) + 1;
  return findings.map((finding, index) => ({ finding, group_id: id, position: first + index }));
}

async function countSuspicious({ tx, live, host }: Batch, findings: Finding[]): Promise<Placed[]> {
  const { organization_id, id } = host;
  for (const name of variant.options) {
    const count = findings.filter((finding) => finding.variant === name).length;
    if (!count) continue;
    const counter = UNSEEN_COUNTERS[name];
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
