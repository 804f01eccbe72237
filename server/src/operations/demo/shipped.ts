/** Hosts with no agent. Their made-up events go through the real rules. */
import type { ProcessDetails } from '@redoubt/shared-contracts/findings';
import type { IngestSource } from '@redoubt/shared-contracts/ingest';
import type { Services } from '../../core/services';
import { after, HOUR, MINUTE } from '../../core/time';
import { findKey } from '../../identity/access/callers';
import { noCounts } from '../../intake/shipped-logs/counts';
import { takeBatch } from '../../intake/shipped-logs/intake';
import { Monitors } from '../../intake/shipped-logs/monitors';
import { nameIn, type ParsedEvent } from '../../intake/shipped-logs/sources/adapter';
import { nth } from './nth';
import { CLIENTS, type SampleClient } from './sample-names';

export type SampleAction = Pick<ParsedEvent, 'act' | 'process' | 'parent' | 'notice'>;

interface Scenario {
  source: IngestSource;
  platform: ParsedEvent['platform'];
  duty: string;
  /** What one host did. */
  attack: SampleAction[];
  /** What its neighbours do, which raises no alert. */
  routine: SampleAction;
}

export function program(pid: number, path: string, words = ''): ProcessDetails {
  const name = nameIn(path);
  return { pid, start_time: `sample-${pid}`, name, path, command_line: `${name} ${words}`.trim() };
}

export const start = (process: ProcessDetails, parent?: ProcessDetails): SampleAction => ({
  act: { kind: 'process.started' },
  process,
  parent,
});

export const documentPaths = (folder: string, count: number): string[] =>
  Array.from(
    { length: count },
    (_, n) => `${folder}\\${2400 + n}.${nth(['pdf', 'xlsx', 'docx'], n)}`,
  );

const VSSADMIN = 'C:\\Windows\\System32\\vssadmin.exe';
const viewer = program(5120, 'C:\\Users\\Public\\Downloads\\invoice-viewer.exe');
const cleaner = program(7364, 'C:\\Users\\Public\\sync-helper.exe');

const SCENARIOS: Scenario[] = [
  {
    source: 'sysmon',
    platform: 'win32',
    duty: 'win',
    attack: [
      start(viewer, program(3312, 'C:\\Windows\\explorer.exe')),
      start(program(5188, VSSADMIN, 'delete shadows /all /quiet'), viewer),
      ...documentPaths('D:\\Shares\\Invoices', 36).flatMap((path): SampleAction[] => [
        { act: { kind: 'file.created', path: `${path}.sealed` }, process: viewer },
        { act: { kind: 'file.deleted', path }, process: viewer },
      ]),
    ],
    routine: start(program(2204, VSSADMIN, 'list shadows')),
  },
  {
    source: 'wazuh',
    platform: 'win32',
    duty: 'share',
    attack: documentPaths('E:\\Records\\2024', 64).map((path) => ({
      act: { kind: 'file.deleted', path },
      process: cleaner,
    })),
    routine: { act: { kind: 'file.created', path: 'E:\\Records\\rota.xlsx' } },
  },
  {
    source: 'falco',
    platform: 'linux',
    duty: 'node',
    attack: [start(program(48211, '/usr/sbin/zfs', 'destroy -r tank@%'))],
    routine: {
      process: program(30412, '/usr/bin/bash'),
      notice: {
        variant: 'ransomware',
        severity: 'low',
        rule: {
          id: 'falco.shell-in-a-container',
          title: 'Shell in a container',
          technique: 'T1059',
        },
        signals: [{ id: 'falco-alert', description: 'A shell was opened in web-1', score: 0 }],
      },
    },
  },
];

/** Each client has one source, and three hosts that report through it. */
export async function shipLogs(
  present: Services,
  client: SampleClient,
  secret: string,
): Promise<void> {
  const { source, platform, duty, attack, routine } = nth(
    SCENARIOS,
    CLIENTS.findIndex(({ name }) => name === client.name),
  );
  const key = await findKey(present, secret, null);
  const hosts = [
    { deeds: attack, age: 17 * MINUTE },
    { deeds: [routine], age: 3 * MINUTE },
    { deeds: [routine], age: 9 * HOUR },
  ];
  for (const [index, { deeds, age }] of hosts.entries()) {
    const then = after(present.now(), -age);
    const parsedEvents = deeds.map((deed, n) => ({
      ...deed,
      hostname: `${client.prefix}-${duty}-0${index + 1}`,
      platform,
      at: then.getTime() - 40 * (deeds.length - n),
    }));
    await takeBatch(
      { ...present, now: () => then },
      new Monitors(present),
      { ...key, source },
      { parsedEvents, counts: noCounts() },
    );
  }
}
