/** One attack on twelve hosts of one client. These are descriptions only: nothing here is ever run. */
import { randomUUID } from 'node:crypto';
import type { ProcessDetails } from '@redoubt/shared-contracts/findings';
import { incidentsQuery } from '@redoubt/shared-contracts/incidents';
import type { Services } from '../../core/services';
import { after, HOUR, MINUTE, SECOND } from '../../core/time';
import { findKey } from '../../identity/access/callers';
import type { Scope } from '../../identity/access/scope';
import { takeReports } from '../../intake/agent-protocol/reports';
import { noCounts } from '../../intake/shipped-logs/counts';
import { takeBatch } from '../../intake/shipped-logs/intake';
import { Monitors } from '../../intake/shipped-logs/monitors';
import { hostsOf } from '../../triage/incidents/reading/hosts';
import { listIncidents } from '../../triage/incidents/reading/list';
import { acknowledge, changeIncident } from '../../triage/incidents/working/change';
import { setSummary } from '../../triage/incidents/working/edit';
import { tick } from '../../triage/incidents/working/respond';
import { attackReports } from './attack-reports';
import { findingOf, type SampleAttack } from './attacks';
import type { SampleHost } from './hosts';
import { nth } from './nth';
import { documentPaths, program, start, type SampleAction } from './shipped';

const NAME = 'statement-viewer';
const ACCOUNT = 'FREIGHT\\dispatch-admin';
const SYSTEM32 = 'C:\\Windows\\System32';
/** In minutes before the present. */
const WORKSTATIONS_HIT = [15, 11.5, 11, 10.2, 8.6, 8, 6.4, 5.8, 4.5];
const SERVERS_HIT = [9, 7, 3];

const ON_LINUX: SampleAttack = {
  path: `/var/tmp/${NAME}`,
  user: 'dispatch-admin',
  attribution: 'certain',
  severity: 'critical',
  files: 36,
  suffix: '.sealed',
  verdict: 'true_positive',
  note: '',
};

function own(pid: number, path: string, words?: string): ProcessDetails {
  return { ...program(pid, path, words), user: ACCOUNT };
}

/** By how long before the encryption they happen. The first host has the way in; the others are reached from it. */
function deedsOf(index: number): [before: number, SampleAction][] {
  const word = own(2916, 'C:\\Program Files\\Microsoft Office\\WINWORD.EXE', 'Statement.docm');
  const shell = own(4404, `${SYSTEM32}\\cmd.exe`, '/c statement.cmd');
  const service = program(3020, 'C:\\Windows\\PSEXESVC.exe');
  const tool = { ...own(6120, `C:\\Users\\Public\\${NAME}.exe`, '--all'), sha256: '5a'.repeat(32) };
  const leadUp: [number, SampleAction][] =
    index === 0
      ? [
          [5 * HOUR, start(shell, word)],
          [
            2 * HOUR,
            start(
              own(5208, 'C:\\Users\\Public\\rclone.exe', 'copy D:\\Shares offsite:sample'),
              shell,
            ),
          ],
          [
            3 * MINUTE,
            start(own(5310, `${SYSTEM32}\\net.exe`, 'stop "Sample Backup Service"'), shell),
          ],
          [MINUTE, start(tool, shell)],
        ]
      : [
          [50 * SECOND, start(service, program(684, `${SYSTEM32}\\services.exe`))],
          [45 * SECOND, start(tool, service)],
        ];
  const files = documentPaths('D:\\Shares\\Consignments', 20 + ((index * 7) % 30)).flatMap(
    (path, n): [number, SampleAction][] => [
      [-n * SECOND, { act: { kind: 'file.created', path: `${path}.sealed` }, process: tool }],
      [-n * SECOND, { act: { kind: 'file.deleted', path }, process: tool }],
    ],
  );
  return [...leadUp, ...files];
}

async function hitWorkstation(present: Services, secret: string, index: number): Promise<void> {
  const began = after(present.now(), -nth(WORKSTATIONS_HIT, index) * MINUTE);
  const parsedEvents = deedsOf(index).map(([before, deed]) => ({
    ...deed,
    hostname: `freight-ws-${nth([14, 2, 7, 3, 11, 5, 9, 21, 16], index).toString().padStart(2, '0')}`,
    platform: 'win32' as const,
    at: began.getTime() - before,
  }));
  // The first host's log is the last to arrive.
  const arrival = index === 0 ? after(present.now(), -2 * MINUTE) : after(began, 4 * MINUTE);
  const key = await findKey(present, secret, null);
  await takeBatch(
    { ...present, now: () => arrival },
    new Monitors(present),
    { ...key, source: 'sysmon' },
    { parsedEvents, counts: noCounts() },
  );
}

async function hitServer(present: Services, host: SampleHost, minutesAgo: number): Promise<void> {
  const at = after(present.now(), -minutesAgo * MINUTE);
  const finding = findingOf(ON_LINUX, nth(host.folders, minutesAgo), 900 + minutesAgo, at);
  finding.process.start_time = 'sample';
  await takeReports({ ...present, now: () => after(at, 2 * MINUTE) }, host.agent, {
    stream: randomUUID(),
    reports: attackReports(host, [finding]),
  });
}

export interface OutbreakPlaces {
  /** The client's key for shipping logs. */
  secret: string;
  servers: SampleHost[];
  /** A host of another client, where the same program turns up. */
  elsewhere: SampleHost;
}

export async function addOutbreak(
  present: Services,
  { secret, servers, elsewhere }: OutbreakPlaces,
): Promise<void> {
  for (const index of WORKSTATIONS_HIT.keys())
    await hitWorkstation(present, secret, (index + 1) % WORKSTATIONS_HIT.length);
  for (const [index, minutesAgo] of SERVERS_HIT.entries())
    await hitServer(present, nth(servers, index), minutesAgo);
  await hitServer(present, elsewhere, 3);
}

/** The provider's desk has dealt with every open incident but the outbreak, mostly in time. */
export async function workIncidents(present: Services, desk: Scope): Promise<void> {
  const query = incidentsQuery.parse({ sort_by: 'host_count', per_page: 500 });
  const [outbreak, ...others] = await listIncidents(present, desk, query);
  const summary =
    "The client's desk is unplugging the workstations. The account is not yet disabled.";
  if (outbreak)
    await changeIncident(present, desk, outbreak.entity_id, (change) =>
      setSummary(change, { summary }),
    );

  for (const [index, { entity_id, opened_at, last_event_at }] of others.entries()) {
    const later = (time: string, minutes: number): Services => {
      const moment = after(new Date(time), minutes * MINUTE);
      return moment < present.now() ? { ...present, now: () => moment } : present;
    };
    await changeIncident(later(opened_at, 2 + ((index * 7) % 16)), desk, entity_id, acknowledge);
    const then = later(last_event_at, 20 + ((index * 13) % 50));
    if (then === present) continue;
    await changeIncident(then, desk, entity_id, async (change) => {
      const agent_ids = (await hostsOf(change.tx, change.incident, change.at)).map(
        (host) => host.agent_id,
      );
      await tick(change, { agent_ids, step: 'contained', done: true });
    });
  }
}
