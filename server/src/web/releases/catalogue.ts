/** Which release of each remote the console gets. */
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { findIncompatibility } from '@redoubt/shared-contracts/remote-fit';
import { compare } from 'compare-versions';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import type { Services } from '../../core/services';
import { bundledRemotes, entryPath, runningShell } from './bundled';
import { findOrganizations } from './organizations';
import { findMisfit, type InUse, type Staging } from './sets';

interface ForEveryone extends Pick<InUse, 'current'> {
  bundled: Map<string, RemoteDescription>;
  /** The published releases that are in use, in the place of bundled ones or beside them. */
  chosen: Map<string, RemoteDescription>;
}

export interface Catalogue extends ForEveryone, InUse {
  /** Staged releases that nobody gets, because they no longer fit. */
  suspended: Map<string, { version: string; misfit: string }>;
}

type Choice = Pick<Row<'remote_releases'>, 'description'> &
  Pick<Row<'remote_choices'>, 'bundled_version'>;

export const byName = (one: { name: string }, other: { name: string }): number =>
  one.name.localeCompare(other.name);

function isOvertaken(
  { description: { name, version }, bundled_version }: Choice,
  bundled: ForEveryone['bundled'],
): boolean {
  const own = bundled.get(name)?.version;
  return !!own && own !== bundled_version && compare(own, version, '>=');
}

function asServed(description: RemoteDescription): RemoteDescription {
  const { name, version } = description;
  return {
    ...description,
    entry: `/remotes/${name}/releases/${version}/${entryPath(description)}`,
  };
}

/**
 * An upgrade of the server ends a choice in two ways: it brings that version or a higher one, or a
 * shell that the release does not fit. Serving it regardless could lock everyone out.
 */
async function readForEveryone(services: Services, db: Queries): Promise<ForEveryone> {
  const bundled = new Map((await bundledRemotes(services)).map((remote) => [remote.name, remote]));
  const choices = await db
    .selectFrom('remote_choices')
    .innerJoin('remote_releases', (join) =>
      join
        .onRef('remote_releases.name', '=', 'remote_choices.name')
        .onRef('remote_releases.version', '=', 'remote_choices.version'),
    )
    .select(['description', 'bundled_version'])
    .orderBy('remote_choices.name')
    .execute();

  const chosen = new Map(
    choices
      .filter((choice) => !isOvertaken(choice, bundled))
      .map(({ description }) => [description.name, asServed(description)]),
  );
  const current = (): RemoteDescription[] =>
    [...new Map([...bundled, ...chosen]).values()].sort(byName);
  if (chosen.size > 0) {
    const shell = await runningShell(services);
    for (const [name, remote] of chosen)
      if (findIncompatibility(remote, shell, current())) chosen.delete(name);
  }
  return { bundled, chosen, current: current() };
}

async function readStagings(
  db: Queries,
  bundled: ForEveryone['bundled'],
): Promise<Map<string, Staging>> {
  const rows = await db
    .selectFrom('remote_stagings as s')
    .innerJoin('remote_releases as r', (join) =>
      join.onRef('r.name', '=', 's.name').onRef('r.version', '=', 's.version'),
    )
    .select(['description', 'bundled_version', 'organization_ids'])
    .orderBy('s.name')
    .execute();
  const staged = new Map<string, Staging>();
  for (const row of rows.filter((each) => !isOvertaken(each, bundled))) {
    staged.set(row.description.name, {
      remote: asServed(row.description),
      organizations: await findOrganizations(db, row.organization_ids),
    });
  }
  return staged;
}

/** An upgrade ends a staging in the same two ways. */
export async function readCatalogue(services: Services, db: Queries): Promise<Catalogue> {
  const forEveryone = await readForEveryone(services, db);
  const staged = await readStagings(db, forEveryone.bundled);
  const catalogue: Catalogue = { ...forEveryone, staged, suspended: new Map() };
  if (staged.size === 0) return catalogue;
  const shell = await runningShell(services);
  // Leaving one out brings back the release for everyone, which another may not fit beside.
  for (let checked = Infinity; checked > staged.size;) {
    checked = staged.size;
    for (const [name, { remote, organizations }] of staged) {
      const misfit = findMisfit(catalogue, shell, name, organizations);
      if (!misfit) continue;
      staged.delete(name);
      catalogue.suspended.set(name, { version: remote.version, misfit: misfit.reason });
    }
  }
  return catalogue;
}

export async function currentRemotes(services: Services): Promise<RemoteDescription[]> {
  return (await readForEveryone(services, services.database.unscoped)).current;
}
