/** Publishing, staging, promoting and rolling back. */
import { createHash } from 'node:crypto';
import type {
  PromoteBody,
  PublishBody,
  ReleaseChange,
  RollbackBody,
  StageBody,
} from '@redoubt/shared-contracts/releases';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import type { Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { json } from '../../core/database/text';
import { conflict, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { requireRemote } from '../../identity/access/publish-scope';
import {
  applyChange,
  changedMeanwhile,
  currentVersion,
  type Decision,
  type RemoteState,
} from './apply-change';
import { prepareFiles } from './files';
import { resolveOrganizations } from './organizations';
import type { Staging } from './sets';
import { findRelease, requireRelease, setReplaced } from './stored';
import { withUploadedFiles, type Adopt } from './upload';

async function stagingOf(
  tx: Queries,
  state: RemoteState,
  remote: RemoteDescription,
  organizations: string[],
): Promise<Staging> {
  if (remote.version === currentVersion(state)) {
    throw conflict(
      'release_in_use',
      `${remote.name} ${remote.version} is in use for everyone already, so it cannot be staged.`,
    );
  }
  return { remote, organizations: await resolveOrganizations(tx, organizations) };
}

/** Publishing the same build again is harmless, and puts it back in use. */
export async function publish(
  services: Services,
  actor: Actor,
  body: PublishBody,
): Promise<ReleaseChange> {
  const { description, organizations } = body;
  const { name, version } = description;
  // Before the work of compressing. The change checks again, as the key may be revoked by then.
  await requireRemote(services.config, services.database.unscoped, actor, name);
  const files = await prepareFiles(body);
  const hash = createHash('sha256').update(json(description));
  for (const { path, content } of files) hash.update(`${path} ${content.length} `).update(content);
  const digest = hash.digest('hex');

  async function decide(tx: Queries, state: RemoteState, adopt: Adopt): Promise<Decision> {
    const earlier = await findRelease(tx, name, version);
    if (earlier ? earlier.digest !== digest : state.bundled?.version === version) {
      throw conflict(
        'release_exists',
        `${name} ${version} exists already, and a release never changes. Raise the version, and build again.`,
      );
    }
    const replaces = state.chosen?.version ?? null;
    if (!earlier) {
      const published = { published_at: services.now(), published_by: actor.name };
      await tx
        .insertInto('remote_releases')
        .values({ name, version, digest, description: json(description), replaces, ...published })
        .execute();
      await adopt(tx, version);
    }
    const action = 'remote.published';
    if (organizations)
      return { action, staging: await stagingOf(tx, state, description, organizations) };
    await setReplaced(tx, description, replaces);
    return { action, forEveryone: description };
  }
  return withUploadedFiles(services, files, (adopt) =>
    applyChange(services, { actor, name, decide: (tx, state) => decide(tx, state, adopt) }),
  );
}

export function stage(
  services: Services,
  actor: Actor,
  { name, version, organizations, seen }: StageBody,
): Promise<ReleaseChange> {
  async function decide(tx: Queries, state: RemoteState): Promise<Decision> {
    if (version === state.bundled?.version && state.chosen) {
      throw conflict(
        'release_bundled',
        `${name} ${version} is the bundled release. Only a published one can be staged.`,
      );
    }
    const remote =
      version === state.bundled?.version
        ? state.bundled
        : (await requireRelease(tx, name, version)).description;
    return { action: 'remote.staged', staging: await stagingOf(tx, state, remote, organizations) };
  }
  return applyChange(services, { actor, name, seen, decide });
}

/** Promoting the same version again changes nothing. */
export function promote(
  services: Services,
  actor: Actor,
  { name, version }: PromoteBody,
): Promise<ReleaseChange> {
  async function decide(tx: Queries, state: RemoteState): Promise<Decision | undefined> {
    const remote = state.staging?.remote;
    if (remote?.version === version) {
      await setReplaced(tx, remote, state.chosen?.version ?? null);
      return { action: 'remote.promoted', forEveryone: remote };
    }
    if (version === currentVersion(state)) return undefined;
    await requireRelease(tx, name, version);
    throw changedMeanwhile(name, state);
  }
  return applyChange(services, { actor, name, decide });
}

export function rollBack(
  services: Services,
  actor: Actor,
  { name, to, seen }: RollbackBody,
): Promise<ReleaseChange> {
  async function decide(tx: Queries, { bundled, chosen, staging }: RemoteState): Promise<Decision> {
    if (!to && staging) return { action: 'remote.unstaged', staging: null };
    if (!to && !chosen) {
      if (!bundled) throw notFound(`A remote called ${name}`);
      throw conflict(
        'nothing_to_roll_back',
        `${name} is at the bundled release, ${bundled.version}, which replaced none.`,
      );
    }
    const action = 'remote.rolled_back';
    const version = to ?? (chosen && (await findRelease(tx, name, chosen.version)))?.replaces;
    if (!version || (bundled && ['bundled', bundled.version].includes(version)))
      return { action, forEveryone: 'bundled' };
    return { action, forEveryone: (await requireRelease(tx, name, version)).description };
  }
  return applyChange(services, { actor, name, seen, decide });
}
