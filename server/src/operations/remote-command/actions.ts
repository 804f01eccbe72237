/** The calls behind `redoubt remote`. */
import type {
  PublishBody,
  Release,
  ReleaseChange,
  SeenVersions,
} from '@redoubt/shared-contracts/releases';
import { StartupError } from '../../core/startup-error';
import type { ApiClient } from '../command-line/api-client';

export async function releasesOf(api: ApiClient, name?: string): Promise<Release[]> {
  const all = await api.call<Release[]>('GET', '/remotes');
  return all.filter((release) => !name || release.name === name);
}

async function versionsOf(api: ApiClient, name: string): Promise<SeenVersions> {
  const releases = await releasesOf(api, name);
  if (releases.length === 0) {
    throw new StartupError(
      `There is no remote called ${name}, or the key is not for it`,
      'See "redoubt remote list"',
    );
  }
  return {
    current: releases.find(({ current }) => current)?.version ?? null,
    staged: releases.find(({ staged_for }) => staged_for)?.version ?? null,
  };
}

function requireStaged(name: string, { current, staged }: SeenVersions): string {
  if (staged) return staged;
  throw new StartupError(
    `No release of ${name} is staged${current ? `, and everyone has ${current}` : ''}`,
    `Stage one with "redoubt remote stage ${name} VERSION --organization NAME"`,
  );
}

export async function publish(api: ApiClient, body: PublishBody): Promise<ReleaseChange> {
  // An older server would ignore the organizations, and give the release to everyone.
  if (body.organizations && (await releasesOf(api)).some((each) => !('staged_for' in each)))
    throw new StartupError('This server cannot stage a release', 'Upgrade it first');
  return api.call('POST', '/remotes', body);
}

export async function stage(
  api: ApiClient,
  name: string,
  version: string | undefined,
  organizations: string[],
): Promise<ReleaseChange> {
  const seen = await versionsOf(api, name);
  const body = { name, version: version ?? requireStaged(name, seen), organizations, seen };
  return api.call('POST', '/remotes/stage', body);
}

export async function promote(
  api: ApiClient,
  name: string,
  given?: string,
): Promise<ReleaseChange> {
  const version = given ?? requireStaged(name, await versionsOf(api, name));
  return api.call('POST', '/remotes/promote', { name, version });
}

export async function rollBack(
  api: ApiClient,
  name: string,
  { from, to }: { from?: string; to?: string },
): Promise<ReleaseChange> {
  const seen = await versionsOf(api, name);
  const next = seen.staged ?? seen.current;
  if (from !== undefined && from !== next) {
    throw new StartupError(
      `A rollback of ${name} would take back ${next ?? 'nothing'}, and not ${from}`,
      'Nothing was changed',
    );
  }
  return api.call('POST', '/remotes/rollback', { name, to, seen });
}
