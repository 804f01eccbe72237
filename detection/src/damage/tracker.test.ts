import { damageReport, type ReportedFile } from '@redoubt/shared-contracts/damage-report';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { Detector } from '../scoring/detector';
import {
  by,
  created,
  deleted,
  files,
  modified,
  RANDOM,
  renamed,
  rewrite,
  TEXT,
  typed,
  type Step,
} from '../testing/events';
import { HISTORY_LIMITS } from './history';
import { DamageTracker } from './tracker';

const EDITED = { ...TEXT, size: 1200 };
const MINUTE = 60_000;
const [ATTACKER, BYSTANDER] = [[7], [8]];

/** A number among the steps is a pause. */
function track(steps: (Step | number)[], { settles = true, maxFiles = undefined } = {}) {
  const detector = new Detector();
  const tracker = new DamageTracker({ hasStopped: () => false, gapsOf: () => [] }, maxFiles);
  const reports = [];
  let now = Date.UTC(2026, 0, 1);
  for (const step of steps) {
    now += typeof step === 'number' ? step : 1;
    if (typeof step !== 'number' && step.byRestore) tracker.observeRestored(step);
    else if (typeof step !== 'number') {
      const event = { folder: '/docs', at: now, ...step } as FileEvent;
      // Scoring has no use for these, and they are many.
      const scored = event.path.startsWith('/docs/tmp/') ? undefined : detector.observe(event);
      tracker.observe(event);
      tracker.observeScored(event, scored?.evidence.file);
    }
    for (const detection of detector.collect(now)) tracker.follow(detection);
    reports.push(...tracker.collect(now));
  }
  reports.push(...tracker.flush(settles ? now + MINUTE : now));
  const listed = new Map<string, ReportedFile>(
    reports.flatMap((report) => report.files).map((file) => [file.path, file]),
  );
  const gaps = [...new Set(reports.flatMap((report) => report.gaps.map(({ cause }) => cause)))];
  const unscored = [...listed.values()].filter(({ path }) => !files(3).includes(path));
  const others = unscored.map(({ path, action, new_path }) =>
    [path, action, new_path].filter(Boolean).join(' '),
  );
  return { reports, listed, unscored, others, gaps };
}

const all = (pids: number[], ...steps: Step[]) => steps.map((step) => by(step, pids));
const ALERT = all(ATTACKER, ...files(3).map(rewrite));

/** Done by the first of these programs, as a short-lived helper of the others. */
function under(step: Step, ...programs: [pid: number, name: string, script?: string][]): Step {
  const [own, ...parents] = programs.map(([pid, name, script]) => ({
    pid,
    name,
    script,
    start_time: 'boot:1',
  }));
  const process = { ...own, attribution: 'certain' as const, parents };
  return { ...step, process, lineage: { depth: parents.length, interactive: false } };
}

test.each(['before', 'after'])('what scores no points is named, %s the alert', (when) => {
  const unscored = all(
    ATTACKER,
    { ...deleted('/docs/young.txt', TEXT), recent: true },
    modified('/docs/a.dat', RANDOM, { ...RANDOM, size: 500 }),
    modified('/docs/a.log', TEXT, { ...typed('empty'), size: 0 }),
    modified('/docs/.ssh/config', TEXT, EDITED),
    renamed('/docs/build/a.txt', '/docs/build/b.txt', TEXT),
    { ...deleted('/docs/left.txt', TEXT), moved: true },
  );
  const steps =
    when === 'before' ? [...unscored, 5 * MINUTE, ...ALERT] : [...ALERT, 5 * MINUTE, ...unscored];
  const { reports, listed, others, gaps } = track(steps);
  expect(others).toEqual([
    '/docs/young.txt deleted',
    '/docs/a.dat changed',
    '/docs/a.log truncated',
    '/docs/.ssh/config changed',
    '/docs/build/a.txt renamed /docs/build/b.txt',
    '/docs/left.txt renamed',
  ]);
  expect([listed.size, gaps, reports.at(-1).ended]).toEqual([9, [], true]);
  for (const report of reports) damageReport.parse(report);
});

test('nothing is named without an alert, nor the work of another process or of another day', () => {
  const gone = (pids: number[], name: string) => by(deleted(`/docs/${name}.dat`, TEXT), pids);
  expect(track([gone(ATTACKER, 'a')]).reports).toEqual([]);
  const steps = [gone(ATTACKER, 'a'), 11 * MINUTE, gone(BYSTANDER, 'b'), ...ALERT];
  expect(track([...steps, gone(BYSTANDER, 'c'), 11 * MINUTE, gone(ATTACKER, 'd')])).toMatchObject({
    others: [],
    gaps: [],
  });
});

test('an attack lasts as long as it keeps destroying, but not as long as it keeps editing', () => {
  const every9Minutes = (step: (path: string) => Step) =>
    [1, 2, 3].flatMap((n) => [9 * MINUTE, by(step(`/docs/${n}.dat`), ATTACKER)]);
  const deletions = every9Minutes((path) => deleted(path, TEXT));
  expect(track([...ALERT, ...deletions]).others).toHaveLength(3);
  expect(track([...deletions, ...ALERT]).others).toHaveLength(3);
  const edits = every9Minutes((path) => modified(path, TEXT, EDITED));
  expect(track([...ALERT, ...edits]).others).toHaveLength(1);
});

test("a file keeps the path that a backup has, and the attack's own files are left out", () => {
  const steps = all(
    ATTACKER,
    rewrite('/docs/a.txt'),
    renamed('/docs/a.txt', '/docs/a.locked', RANDOM),
    renamed('/docs/b.dat', '/docs/000', TEXT),
    deleted('/docs/000', TEXT),
    created('/docs/c.txt.enc', RANDOM),
    modified('/docs/c.txt.enc', RANDOM, RANDOM),
    deleted('/docs/c.txt', TEXT),
    created('/docs/.t', RANDOM),
    renamed('/docs/.t', '/docs/d.txt', RANDOM, TEXT),
    created('/docs/NOTE', TEXT),
    modified('/docs/NOTE', TEXT, EDITED),
    { ...deleted('/docs/never-read'), recent: true },
  );
  expect(track([...ALERT, ...steps]).others).toEqual([
    '/docs/a.txt changed /docs/a.locked',
    '/docs/b.dat deleted',
    '/docs/c.txt replaced /docs/c.txt.enc',
    '/docs/d.txt changed',
  ]);
});

test("where one step of a script alerts, the script's other steps are named, and not its neighbours", () => {
  const scheduler: [number, string] = [1, 'bash'];
  const script: [number, string, string] = [2, 'bash', '/jobs/a.sh'];
  const { unscored } = track([
    under(deleted('/docs/a.dat', TEXT), [3, 'rm'], script, scheduler),
    under(deleted('/docs/b.dat', TEXT), [4, 'rm'], [5, 'bash', '/jobs/b.sh'], scheduler),
    ...files(3).map((path) => under(rewrite(path), [6, 'shred'], script, scheduler)),
  ]);
  expect(unscored).toMatchObject([{ path: '/docs/a.dat', attribution: 'certain' }]);
});

test('what the program that sent a bare tool destroys is named as probable', () => {
  const sender: [number, string, string] = [2, 'python3', '/jobs/a.py'];
  const { unscored } = track([
    ...files(3).map((path) => under(rewrite(path), [6, 'shred'], sender)),
    under(deleted('/docs/a.dat', TEXT), sender),
    under(modified('/docs/b.dat', TEXT, EDITED), sender),
  ]);
  expect(unscored).toMatchObject([{ path: '/docs/a.dat', attribution: 'probable' }]);
});

test("a file that the tool's sender has just made is not the tool's own", () => {
  const sender: [number, string, string] = [2, 'python3', '/jobs/a.py'];
  const steps = [...files(3).map(rewrite), deleted('/docs/a.dat', TEXT)];
  const { others } = track([
    under(created('/docs/a.dat', TEXT), sender),
    ...steps.map((step) => under(step, [6, 'shred'], sender)),
  ]);
  expect(others).toEqual(['/docs/a.dat deleted']);
});

test('a file that two processes changed between two looks is named', () => {
  const writers = [BYSTANDER, ATTACKER].map((pids) => by({}, pids));
  const steps = [
    { ...modified('/docs/a.log', TEXT, EDITED), writers },
    { ...deleted('/docs/b.txt'), recent: true, writers },
  ];
  expect(track([...ALERT, ...steps]).others).toEqual([
    '/docs/a.log changed',
    '/docs/b.txt deleted',
  ]);
});

test.each([
  ['nobody', files(3).map(rewrite)],
  ['only the attacker', ALERT],
])(
  'with %s named, what is destroyed meanwhile is probable, and the list incomplete',
  (_who, alert) => {
    const { unscored, gaps } = track([
      { ...deleted('/docs/earlier.dat', TEXT), recent: true },
      MINUTE,
      deleted('/docs/a.dat', TEXT),
      ...alert,
      modified('/docs/edited.txt', TEXT, EDITED),
    ]);
    expect(unscored).toMatchObject([{ path: '/docs/a.dat', attribution: 'probable' }]);
    expect(gaps).toEqual(['writer_unknown']);
  },
);

describe('a listed file that comes back', () => {
  const path = '/docs/a.dat';
  const [gone, edit] = all(ATTACKER, deleted(path, TEXT), modified(path, TEXT, EDITED));
  const rename = by(renamed(path, `${path}.x`, TEXT), ATTACKER);
  const restored = (step) => ({ ...step, byRestore: true });

  test.each([
    ['with no writer, is not hit', [gone, created(path, TEXT)], ['deleted']],
    ['with no writer, is not hit for looking random', [gone, created(path, RANDOM)], ['deleted']],
    ['with no writer, can be hit again', [gone, created(path, TEXT), edit], ['deleted', 'changed']],
    ['by the attack, is hit', [gone, by(created(path, RANDOM), ATTACKER)], ['deleted', 'changed']],
    ['unseen, can be destroyed again', [gone, gone], ['deleted', 'deleted']],
    [
      'by a restore, can be edited again',
      [edit, restored(created(path, TEXT)), edit, edit],
      ['changed', 'changed'],
    ],
    [
      'by a restore, can be renamed again',
      [rename, restored(renamed(`${path}.x`, path, TEXT)), rename],
      ['renamed', 'renamed'],
    ],
  ])('%s', (_, steps, actions) => {
    const { reports } = track([...ALERT, ...steps.flatMap((step) => [2000, step])]);
    const entries = reports.flatMap(({ files }) => files).filter((file) => file.path === path);
    expect(entries.map(({ action }) => action)).toEqual(actions);
  });
});

test('an attack that is cut off is not reported as ended', () => {
  expect(track(ALERT, { settles: false }).reports.at(-1).ended).toBe(false);
});

const deletions = (pids: number[], count: number) =>
  Array.from({ length: count }, (_, n) => by(deleted(`/docs/tmp/${pids[0]}-${n}`), pids));

test('the history holds its full number, and says when it has lost some of this attack', () => {
  const { changes } = HISTORY_LIMITS;
  const full = track([...deletions(ATTACKER, changes - 3), ...ALERT]);
  expect([full.listed.size, full.gaps]).toEqual([changes, []]);
  const flood = deletions(BYSTANDER, 1.2 * changes);
  expect(track([...deletions(ATTACKER, 1), ...flood, ...ALERT]).gaps).toEqual(['history_full']);
  expect(track([...flood, ...deletions(ATTACKER, 1), ...ALERT]).gaps).toEqual([]);
});

test('an attack is named up to its limit, and then says that there is more', () => {
  const limited = (count: number) =>
    track([...ALERT, ...deletions(ATTACKER, count)], { maxFiles: 2500 });
  expect(limited(2497)).toMatchObject({ listed: { size: 2500 }, gaps: [] });
  expect(limited(2498)).toMatchObject({ listed: { size: 2500 }, gaps: ['too_many_files'] });
});
