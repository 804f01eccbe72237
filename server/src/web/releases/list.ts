/** What callers are told of the releases. */
import type { Release, StagedRelease } from '@redoubt/shared-contracts/releases';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { findIncompatibility } from '@redoubt/shared-contracts/remote-fit';
import { compareVersions } from 'compare-versions';
import type { Actor } from '../../core/audit/audit';
import type { Row } from '../../core/database/tables';
import type { Services } from '../../core/services';
import type { UserCaller } from '../../identity/access/callers';
import { accessibleOrganizations } from '../../identity/access/organization-access';
import { allowedRemotes } from '../../identity/access/publish-scope';
import { warningsOf } from './apply-change';
import { runningShell } from './bundled';
import { byName, readCatalogue } from './catalogue';
import { countFailures } from './failures';
import { presentOrganizations } from './organizations';

/** By name, and highest version first. */
export async function listReleases(services: Services, actor: Actor): Promise<Release[]> {
  const db = services.database.unscoped;
  const allowed = await allowedRemotes(services.config, db, actor);
  const { bundled, chosen, current, staged, suspended } = await readCatalogue(services, db);
  const shell = await runningShell(services);
  const published = await db.selectFrom('remote_releases').selectAll().execute();
  const failuresOf = await countFailures(db);

  function present(remote: RemoteDescription, row?: Row<'remote_releases'>): Release {
    const { name, version } = remote;
    const staging = row && staged.get(name)?.remote.version === version && staged.get(name);
    const stopped = row && suspended.get(name)?.version === version && suspended.get(name);
    const misfit = stopped ? stopped.misfit : findIncompatibility(remote, shell, current);
    return {
      name,
      version,
      source: row ? 'published' : 'bundled',
      current: row ? chosen.get(name)?.version === version : !chosen.has(name),
      // A staged release has been checked in the sets that it is part of.
      misfit: staging ? null : (misfit ?? null),
      published_at: row?.published_at.toISOString() ?? null,
      published_by: row?.published_by ?? null,
      staged_for: staging ? presentOrganizations(staging.organizations) : null,
      replaces: row?.replaces ?? null,
      warnings: warningsOf(remote, shell, !!staging),
      failures: failuresOf(remote),
    };
  }
  return [
    ...[...bundled.values()].map((remote) => present(remote)),
    ...published.map((row) => present(row.description, row)),
  ]
    .filter(({ name }) => allowed?.includes(name) ?? true)
    .sort((one, other) => byName(one, other) || compareVersions(other.version, one.version));
}

/**
 * Every tab asks once as its session starts, which for a new user is before the terms. With nothing
 * staged for the caller it reads no build.
 */
export async function listStaged(
  services: Services,
  { access }: UserCaller,
): Promise<StagedRelease[]> {
  const db = services.database.unscoped;
  const rows = await db.selectFrom('remote_stagings').select('organization_ids').execute();
  if (rows.length === 0) return [];
  const ids = rows.flatMap(({ organization_ids }) => organization_ids);
  const open = new Set(
    (await accessibleOrganizations(db, access, ids))
      .filter(({ blocked_by }) => !blocked_by)
      .map(({ entity_id }) => entity_id),
  );
  if (open.size === 0) return [];
  return [...(await readCatalogue(services, db)).staged.values()]
    .map(({ remote, organizations }) => ({
      remote,
      organization_ids: organizations.map(({ id }) => id).filter((id) => open.has(id)),
    }))
    .filter(({ organization_ids }) => organization_ids.length > 0);
}
