/**
 * Builds the packages whose sources have changed. `npm start` and every `npx redoubt` pass through
 * here, so having nothing to do must be quick and silent.
 */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readManifest, ROOT, withDependencies, workspaces } from './workspaces';

const STAMPS = join(ROOT, '.cache', 'built');
const NOT_SOURCE = /^(dist|node_modules|testing)$|\.test\.tsx?$/;
/** Its test is part of what the kit hands out. */
const TEMPLATE = join('remote-kit', 'template');
const COMMON_INPUTS = ['package-lock.json', 'remote-kit/tsconfig.base.json', 'agent/package.json'];
const PRESETS = ['tooling/webpack', 'remote-kit/src'];

/** The kit's tarballs hold more than it imports, and the `testing` folders too. */
const IN_THE_KIT = [
  'shared-screens',
  'shared-screens/src/testing',
  'shared-ui/src/testing',
  'server',
  'tooling/kit',
];

function sourceFiles(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => folder.startsWith(TEMPLATE) || !NOT_SOURCE.test(entry.name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? sourceFiles(path) : [path];
    });
}

function fingerprint(workspace: string): string {
  const folders = [
    ...withDependencies(workspace),
    ...PRESETS,
    ...(workspace === 'remote-kit' ? IN_THE_KIT : []),
  ];
  const hash = createHash('sha256');
  for (const file of [...COMMON_INPUTS, ...folders.flatMap(sourceFiles)].sort()) {
    hash.update(file).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}

function isBuilt(workspace: string, current: string): boolean {
  const stamp = join(STAMPS, workspace);
  return (
    existsSync(join(ROOT, workspace, 'dist')) &&
    existsSync(stamp) &&
    readFileSync(stamp, 'utf8') === current
  );
}

const stale = workspaces()
  .filter((workspace) => readManifest(join(ROOT, workspace)).scripts?.build)
  .map((workspace) => ({ workspace, current: fingerprint(workspace) }))
  .filter(({ workspace, current }) => !isBuilt(workspace, current));

if (stale.length > 0) {
  const names = stale.map(({ workspace }) => workspace);
  console.error(`Building ${names.join(', ')}.`);
  const scopes = names.flatMap((name) => ['--scope', `@redoubt/${name}`]);
  const { status } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules/lerna/dist/cli.js'), 'run', 'build', '--no-sort', ...scopes],
    // Progress goes to standard error, which keeps the output of `npm pack --json` readable.
    { cwd: ROOT, stdio: ['ignore', process.stderr, process.stderr] },
  );
  if (status !== 0) process.exit(1);
  mkdirSync(STAMPS, { recursive: true });
  for (const { workspace, current } of stale) writeFileSync(join(STAMPS, workspace), current);
}
