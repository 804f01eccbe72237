/** Takes shipped events through the rules, and stores what they find as an agent's would be. */
import type { ShippedEvent } from '@redoubt/detection/shipped';
import type { Finding, FindingProcess } from '@redoubt/shared-contracts/findings';
import type { IngestAnswer } from '@redoubt/shared-contracts/ingest';
import { SOURCE_NAMES } from '@redoubt/shared-contracts/source-names';
import { policiesIn } from '../agents/policy';
import { storeFindings } from '../alerts/ingest';
import { storeDamage } from '../damage/store';
import type { Queries } from '../database/database';
import { chunksOf } from '../database/queries';
import { judgeLaunches } from '../script-policies/monitored';
import type { Services } from '../services';
import { addCounts } from './counts';
import { withoutDuplicates } from './duplicates';
import { lockHost, noteArrival, type Shipment } from './hosts';
import type { Monitors } from './monitors';
import { Processes, type Attribution } from './processes';
import type { Batch } from './read-batch';
import type { Sighting } from './sources/adapter';

/** One transaction's worth, which holds the embedded engine only briefly. */
const AT_ONCE = 1000;
const UNKNOWN: FindingProcess = { attribution: 'unknown', parents: [] };

type Found = Omit<Finding, 'response'>;

interface Joined extends Partial<Attribution> {
  sighting: Sighting;
  event: ShippedEvent | undefined;
}

/** Events of one millisecond go by their record numbers, since an export may have the newest first. */
function byTime(one: Sighting, other: Sighting): number {
  const number = ({ recordId = '' }: Sighting): number =>
    /^\d{1,15}$/.test(recordId) ? Number(recordId) : 0;
  return one.at - other.at || number(one) - number(other);
}

/** If it fails part of the way, the batch is sent again, and what was stored counts as duplicate. */
export async function takeBatch(
  services: Services,
  monitors: Monitors,
  shipment: Shipment,
  { sightings, counts }: Batch,
): Promise<IngestAnswer> {
  const { organizationId } = shipment;
  const byHost = new Map<string, Sighting[]>();
  for (const sighting of sightings.toSorted(byTime)) {
    const name = sighting.hostname.toLowerCase();
    if (!byHost.get(name)?.push(sighting)) byHost.set(name, [sighting]);
  }
  for (const some of [...byHost.values()].flatMap((own) => [...chunksOf(own, AT_ONCE)])) {
    const taken = await services.load.logs.turns.take(organizationId, () =>
      services.database.scoped([organizationId], (tx) =>
        takeFromHost(services, tx, monitors, shipment, some as [Sighting, ...Sighting[]]),
      ),
    );
    addCounts(counts, taken);
  }
  return counts;
}

async function takeFromHost(
  services: Services,
  tx: Queries,
  monitors: Monitors,
  shipment: Shipment,
  given: [Sighting, ...Sighting[]],
): Promise<Partial<IngestAnswer>> {
  const at = services.now();
  const host = await lockHost(services, tx, shipment, given[0]);
  if (host.revoked_at && !host.removed_at) return { ignored: given.length };
  const sightings = await withoutDuplicates(tx, host, given, at);
  const counts = { accepted: sightings.length, duplicate: given.length - sightings.length };
  const latest = sightings.at(-1)?.at;
  if (latest === undefined) return counts;

  const { policy, settings } = (await policiesIn(tx, host.organization_id, at))(host);
  const processes = await Processes.of(tx, host, policy, sightings);
  await processes.save(tx, host, at);
  const joined = sightings.map((sighting) => join(sighting, processes.attributionOf(sighting)));

  const { sensitivity } = settings;
  const events = joined.flatMap(({ event }) => event ?? []);
  const { findings, damage, counted, position } = await monitors.judge(tx, host, {
    events,
    sensitivity,
    at,
  });
  await noteArrival(services, tx, shipment, host, { journalPosition: position, latest });

  const reason = `The host is monitored through ${SOURCE_NAMES[shipment.source]}, which cannot stop a process.`;
  const found = [...findings, ...noticesOf(joined, counted)];
  await storeFindings(services, tx, host, [
    ...found.map((finding): Finding => ({ ...finding, response: { action: 'none', reason } })),
    ...(await judgeLaunches(services, tx, host, processes.launches)),
  ]);
  await storeDamage(services, tx, host, damage);
  return counts;
}

function join(sighting: Sighting, attribution: Attribution | undefined): Joined {
  const { act, at } = sighting;
  const origin = { at, process: UNKNOWN, ...attribution };
  const event = act && act.kind !== 'image.loaded' ? { ...act, ...origin } : undefined;
  return { sighting, event, ...attribution };
}

/** The source's own alerts, but for those of a process that one of our rules has made more of. */
function noticesOf(joined: Joined[], counted: Set<ShippedEvent>): Found[] {
  const identity = (process?: FindingProcess): string => `${process?.pid} ${process?.name}`;
  const alerted = new Set([...counted].map(({ process }) => identity(process)));
  return joined.flatMap(({ sighting: { notice, at }, event, process = UNKNOWN }) => {
    if (!notice || (event && alerted.has(identity(process)))) return [];
    const time = new Date(at).toISOString();
    return {
      ...notice,
      level: 'suspicious',
      ambiguous: false,
      drill: false,
      started_at: time,
      ended_at: time,
      process,
      files: [],
      file_count: 0,
    };
  });
}
