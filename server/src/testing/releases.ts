import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { USERS, type RouteTable } from './callers';
import { scratchFolder } from './run';

export const RELEASE_ROUTES: RouteTable = [
  [USERS, ['GET /remotes/staged', 'POST /remotes/failures']],
  [
    ['platform', 'publish key'],
    [
      'GET /remotes',
      'POST /remotes',
      'POST /remotes/stage',
      'POST /remotes/promote',
      'POST /remotes/rollback',
      'GET /remotes/failures',
    ],
  ],
];

/** What `POST /remotes` takes, for a remote with one screen. */
export function aRelease(name: string, version: string, changes = {}, script = `// ${version}`) {
  const view = { id: 'main', title: 'Main', path: `/${name}`, layout: 'main', audience: 'member' };
  return {
    description: {
      name,
      title: name,
      version,
      contract: '^1.0.0',
      shared: { react: '^19.0.0' },
      entry: 'entry.js',
      views: [view],
      ...changes,
    },
    files: [{ path: 'entry.js', content: btoa(script) }],
  };
}

/** A stand-in for an installation's folder, which a test upgrades by writing to it. */
export function anInstallation() {
  const packageRoot = scratchFolder();
  function put(path: string, content: string | object) {
    mkdirSync(dirname(join(packageRoot, path)), { recursive: true });
    writeFileSync(
      join(packageRoot, path),
      typeof content === 'string' ? content : JSON.stringify(content),
    );
  }
  return {
    packageRoot,
    put,
    installShell: (contract: string) =>
      put('shell/dist/shell.json', { contract, shared: { react: '19.3.0' }, slots: ['alert.tab'] }),
    bundle: (name: string, version: string, changes = {}) =>
      put(`${name}/dist/remote.json`, aRelease(name, version, changes).description),
  };
}
