/**
 * Builds the packages whose sources have changed. `npm start` and every `npx redoubt` pass through
 * here, so having nothing to do must be quick and silent.
 */
import { exec } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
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

function buildScript(workspace: string): string | undefined {
  return readManifest(join(ROOT, workspace)).scripts?.build;
}

const stale = new Map(
  workspaces()
    .filter(buildScript)
    .map((workspace) => [workspace, fingerprint(workspace)] as const)
    .filter(([workspace, current]) => !isBuilt(workspace, current)),
);

type Command = (workspaces: string[]) => string;

/** One line of progress for each step. It goes to standard error, which keeps the output of `npm pack --json` readable. */
async function step(title: string, packages: string[], command: Command): Promise<void> {
  const names = packages.filter((name) => stale.has(name));
  if (!names.length) return;
  console.error(`Building ${title}.`);
  try {
    const { stderr } = await promisify(exec)(command(names), { cwd: ROOT });
    process.stderr.write(stderr);
  } catch (error) {
    const { stdout = '', stderr = '' } = error as { stdout?: string; stderr?: string };
    console.error(`${stdout}${stderr}Building ${title} failed.`);
    process.exitCode = 1;
    return;
  }
  mkdirSync(STAMPS, { recursive: true });
  for (const name of names) writeFileSync(join(STAMPS, name), stale.get(name) ?? '');
}

const withWebpack: Command = (names) =>
  `node --import tsx tooling/webpack/build-packages.ts ${names.join(' ')}`;
const withOwnScript: Command = (names) =>
  `npm run --silent build ${names.map((name) => `--workspace ${name}`).join(' ')}`;
const isPlainWebpack = (name: string): boolean => buildScript(name) === buildScript('shell');
const remotes = workspaces().filter((name) => name !== 'shell' && isPlainWebpack(name));
const others = workspaces().filter((name) => !isPlainWebpack(name));

// The shell takes about as long as all the rest.
void step('the console', ['shell'], withWebpack);
void step("the console's screens", remotes, withWebpack).then(() =>
  step('the server, the agent and the kit', others, withOwnScript),
);
