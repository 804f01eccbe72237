/** Builds `remote-kit/dist`, which the server offers to remotes' own repositories. The sources are the types. */
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { buildSync } from 'esbuild';
import { targetShell } from '../../remote-kit/src/target-shell';
import { integrityOf } from '../../server/src/operations/kit-command/download';
import { KIT_COMMAND, type KitIndex } from '../../server/src/web/kit/kit-index';
import { readManifest, ROOT } from '../workspaces';
import { LISTED_BY_REMOTES, OWN_DEPENDENCIES, pinned } from './dependencies';
import { tarballOf } from './tarball';

const DIST = join(ROOT, 'remote-kit/dist');
const PACKED = /^(src|bin|eslint|jest)\/|^tsconfig\.base\.json$/;
/** The libraries' `testing` folders are for remotes, and are packed. */
const TEST = /\.test\.tsx?$|^remote-kit\/src\/testing\//;

type Files = Record<string, string>;

function filesIn(folder: string, isWanted: (path: string) => boolean): Files {
  const paths = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => isWanted(path) && statSync(join(ROOT, folder, path)).isFile());
  return Object.fromEntries(
    paths.sort().map((path) => [path, readFileSync(join(ROOT, folder, path), 'utf8')]),
  );
}

/** With every library inside, so that it runs from any folder. */
function bundleCommand(): string {
  const { outputFiles } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: ['server/src/operations/kit-command/main.ts'],
    write: false,
    bundle: true,
    minify: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // Some of the libraries are CommonJS.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    logLevel: 'warning',
  });
  return outputFiles.map(({ text }) => text).join('');
}

async function pack(
  workspace: string,
  added: Files = {},
  fields: object = {},
): Promise<KitIndex['packages'][number]> {
  const { dependencies: ours = {}, scripts, ...manifest } = readManifest(join(ROOT, workspace));
  const packed = {
    ...manifest,
    ...fields,
    license: 'Apache-2.0',
    dependencies: pinned(OWN_DEPENDENCIES[workspace] ?? []),
    // Optional, so that npm never looks for one of our packages in a registry.
    peerDependencies: ours,
    peerDependenciesMeta: Object.fromEntries(
      Object.keys(ours).map((name) => [name, { optional: true }]),
    ),
  };
  const bytes = await tarballOf({
    ...filesIn(workspace, (path) => PACKED.test(path) && !TEST.test(`${workspace}/${path}`)),
    ...added,
    LICENSE: readFileSync(join(ROOT, 'LICENSE')),
    'package.json': JSON.stringify(packed, null, 2),
  });
  // npm takes a file of the same name for the one in its lock file, whatever it now holds.
  const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 10);
  const file = `redoubt-${workspace}-${manifest.version}-${hash}.tgz`;
  writeFileSync(join(DIST, file), bytes);
  return { name: manifest.name, version: manifest.version, file, integrity: integrityOf(bytes) };
}

async function main(): Promise<void> {
  const shell = targetShell();
  const command = bundleCommand();
  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(DIST);
  writeFileSync(join(DIST, KIT_COMMAND), command);
  const index: KitIndex = {
    version: readManifest(ROOT).version,
    shell,
    packages: [
      await pack('shared-contracts'),
      await pack('shared-ui'),
      await pack('shared-screens'),
      await pack(
        'remote-kit',
        { 'shell.json': JSON.stringify(shell, null, 2), [`bin/${KIT_COMMAND}`]: command },
        // In the checkout, `redoubt` is the whole command.
        { bin: { redoubt: `bin/${KIT_COMMAND}`, 'redoubt-kit': 'bin/redoubt-kit.cjs' } },
      ),
    ],
    dependencies: pinned(LISTED_BY_REMOTES),
    template: filesIn('remote-kit/template', () => true),
  };
  writeFileSync(join(DIST, 'index.json'), JSON.stringify(index, null, 2));
}

void main();
