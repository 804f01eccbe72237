/** The readers take a file that they cannot parse for a missing one, so each is checked against its sample. */
import fs from 'node:fs';
import { join } from 'node:path';
import { loadClients } from '../clients/client-records';
import { Journal } from '../commands/journal';
import { loadDecoys } from '../decoys/saved-decoys';
import { RunMarker } from '../health/crashes';
import { loadBlocks } from '../isolation/block-records';
import { loadRecord } from '../isolation/record';
import { linux } from '../platform/linux';
import { loadSuspensions } from '../response/suspensions';
import { ReportOutbox } from '../restore/report-outbox';
import { Spool } from '../spool/spool';
import { guardedHost, snapshot, useBuiltAgent } from '../testing/guarded-host';
import { testWithKernel } from '../testing/kernel';
import { REPOSITORY } from '../testing/programs';
import { afterTest, scratchFolder } from '../testing/scratch';
import { loadUpgrade } from '../upgrade/record';
import { StateFolder } from './state-folder';

const SAMPLES = join(REPOSITORY, 'compatibility');
const built = useBuiltAgent();

function copyOf(format: string) {
  const folder = scratchFolder();
  fs.cpSync(join(SAMPLES, format, 'agent-state'), folder, { recursive: true });
  return folder;
}

/** `sample` reads a file as it was stored, and takes it off the list of those that are unread. */
function open(format: string) {
  const source = join(SAMPLES, format, 'agent-state');
  const unread = new Set(
    fs
      .readdirSync(source, { recursive: true, encoding: 'utf8' })
      .filter((path) => fs.statSync(join(source, path)).isFile()),
  );
  function sample(path: string) {
    unread.delete(path);
    return JSON.parse(fs.readFileSync(join(source, path), 'utf8'));
  }
  const state = StateFolder.open(linux, copyOf(format));
  afterTest(() => state.close());
  return { state, sample, unread };
}

test('the state folder of format 1 opens whole', () => {
  const { state, sample, unread } = open('format-1');
  const { installId: install_id, enrollment } = state;
  expect({ format: 1, install_id, enrollment }).toEqual(sample('agent.json'));
  expect(state.loadPolicy()).toMatchObject(sample('policy.json'));
  expect({ format: 1, ...loadSuspensions(state.folder) }).toEqual(sample('suspended.json'));
  expect({ format: 1, decoys: loadDecoys(state.folder) }).toEqual(sample('decoys.json'));
  expect(loadRecord(state.folder)).toEqual(sample('isolation.json'));
  expect(new RunMarker(state.folder).previousCrash()).toMatchObject(sample('run.json'));

  const journal = new Journal(state.folder);
  const [done, running] = sample('commands.json').entries;
  expect(journal.unfinished()).toEqual([running]);
  expect(journal.unreported()).toEqual([
    { id: done.id, state: 'done', message: done.message, output: done.output },
    { id: running.id, state: 'running' },
  ]);

  const spool = new Spool(state.spoolFolder(enrollment.agent_id));
  const spooled = join('spool', enrollment.agent_id);
  expect({ dropped_reports: spool.dropped }).toEqual(sample(join(spooled, 'dropped.json')));
  const reports = [...unread].filter((path) => path.startsWith(spooled)).sort();
  expect(spool.nextBatch().reports).toEqual(reports.map(sample));

  expect([...unread]).toEqual([]);
});

test('what format 2 added to the state folder opens whole', () => {
  const { state, sample, unread } = open('format-2');
  const { installId: install_id, enrollment, folder } = state;
  expect({ format: 1, install_id, enrollment }).toEqual(sample('agent.json'));
  expect({ format: 1, clients: loadClients(folder) }).toEqual(sample('clients.json'));
  expect({ format: 1, blocks: loadBlocks(folder) }).toEqual(sample('blocks.json'));
  expect(loadUpgrade(folder)).toEqual(sample('upgrade.json'));

  const reports = [];
  new ReportOutbox(folder).takeAll((report) => reports.push(report));
  const waiting = [...unread].filter((path) => path.startsWith('copies/reports/')).sort();
  expect(reports).toEqual(waiting.map(sample));

  expect([...unread].filter((path) => !path.startsWith('copies/attack-'))).toEqual([]);
});

testWithKernel(
  'the copies that format 2 kept of an attack are restored, each as it was',
  async () => {
    const host = guardedHost(built.agent, { state: copyOf('format-2') });
    const copies = join(host.state, 'copies');
    const attack = fs.readdirSync(copies).find((name) => name.startsWith('attack-'));
    const manifest = join(copies, attack, 'files.jsonl');
    fs.writeFileSync(
      manifest,
      fs.readFileSync(manifest, 'utf8').replaceAll('/srv/sample-files', host.folder),
    );

    expect(await host.restore('--all')).toMatchObject({ code: 0 });
    expect(snapshot(host.folder)).toEqual(
      JSON.parse(fs.readFileSync(join(SAMPLES, 'format-2/restored-files.json'), 'utf8')),
    );
  },
);
