/** Counts of the load and render failures that tabs report, by release. */
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { REMOTE_FAILURE_LIMITS } from '@redoubt/shared-contracts/limits';
import type { Release, RemoteFailure, RemoteFailureBody } from '@redoubt/shared-contracts/releases';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { sql } from 'kysely';
import type { Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { deleteAll } from '../../core/database/deletion';
import { notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { after, DAY } from '../../core/time';
import type { UserCaller } from '../../identity/access/callers';
import { accessibleOrganizations } from '../../identity/access/organization-access';
import { requireRemote } from '../../identity/access/publish-scope';
import { countAttempt } from '../../identity/credentials/attempts';
import { bundledRemotes } from './bundled';
import { findOrganizations, presentOrganizations } from './organizations';
import { findRelease } from './stored';

type ReleaseId = Pick<Release, 'name' | 'version'>;

interface Detail {
  part: string;
  location: string;
}

const NO_DETAIL: Detail = { part: '', location: '' };

/** "fail" in ASCII. */
const FAILURES_LOCK = 0x6661696c;

async function findBuild(
  services: Services,
  { name, version }: ReleaseId,
): Promise<{ remote: RemoteDescription; paths: string[] }> {
  const bundled = (await bundledRemotes(services)).find(
    (remote) => remote.name === name && remote.version === version,
  );
  if (bundled) {
    const folder = join(services.config.packageRoot, name, 'dist');
    return { remote: bundled, paths: await readdir(folder, { recursive: true }) };
  }
  const db = services.database.unscoped;
  const release = await findRelease(db, name, version);
  if (!release) throw notFound(`The release ${name} ${version}`);
  const files = db.selectFrom('remote_files').select('path');
  const rows = await files.where((eb) => eb.and({ name, version })).execute();
  return { remote: release.description, paths: rows.map(({ path }) => path) };
}

/** Keeps only words that the release itself has, so that no text of the sender's is stored. */
async function detailOf(services: Services, report: RemoteFailureBody): Promise<Detail> {
  const { part, location = '' } = report;
  const { remote, paths } = await findBuild(services, report);
  const isPart = [...remote.views, ...(remote.slots ?? [])].some(({ id }) => id === part);
  const isScript = paths.some((path) => location.startsWith(`${basename(path)}:`));
  return { part: isPart ? part : '', location: isScript ? location : '' };
}

export async function recordFailure(
  services: Services,
  { account, access, actor }: UserCaller,
  organizationId: string | undefined,
  report: RemoteFailureBody,
): Promise<void> {
  const { database, live, now } = services;
  await countAttempt(services, {
    secret: 'remoteFailure',
    email: account.email,
    address: actor.address,
  });
  const detail = await detailOf(services, report);
  // An organization that the user cannot enter is ignored, and the failure still counts.
  const organization_ids = (
    await accessibleOrganizations(database.unscoped, access, organizationId ? [organizationId] : [])
  ).map(({ entity_id }) => entity_id);
  const { name, version, stage, reason } = report;

  await database.transaction(async (tx) => {
    await sql`select pg_advisory_xact_lock(${FAILURES_LOCK})`.execute(tx);
    const kinds = await tx
      .selectFrom('remote_failures')
      .select(['part', 'location', 'stage', 'reason', 'organization_ids'])
      .where((eb) => eb.and({ name, version }))
      .execute();
    const find = ({ part, location }: Detail): (typeof kinds)[number] | undefined =>
      kinds.find(
        (kind) =>
          kind.stage === stage &&
          kind.reason === reason &&
          kind.part === part &&
          kind.location === location,
      );
    // Beyond the cap a report loses its detail, never its place in the count.
    const kept = find(detail) || kinds.length < REMOTE_FAILURE_LIMITS.kinds ? detail : NO_DETAIL;
    const seenIn = new Set([...(find(kept)?.organization_ids ?? []), ...organization_ids]);
    const latest = {
      organization_ids: [...seenIn].slice(0, REMOTE_FAILURE_LIMITS.organizations),
      last_at: now(),
    };
    await tx
      .insertInto('remote_failures')
      .values({ name, version, stage, reason, ...kept, ...latest, count: 1, first_at: now() })
      .onConflict((existing) =>
        existing
          .constraint('remote_failures_pkey')
          .doUpdateSet((eb) => ({ ...latest, count: eb('remote_failures.count', '+', 1) })),
      )
      .execute();
    const platforms = tx.selectFrom('organizations').select('id');
    for (const { id } of await platforms.where('organization_type', '=', 'superadmin').execute())
      live.hint('update', 'release', id, []);
  });
}

export async function countFailures(
  db: Queries,
): Promise<(release: ReleaseId) => Release['failures']> {
  const rows = await db
    .selectFrom('remote_failures')
    .select(['name', 'version', 'stage', sql<number>`sum(count)::bigint`.as('total')])
    .groupBy(['name', 'version', 'stage'])
    .execute();
  const totals = new Map(rows.map((row) => [`${row.name} ${row.version} ${row.stage}`, row.total]));
  return ({ name, version }) => ({
    load: totals.get(`${name} ${version} load`) ?? 0,
    render: totals.get(`${name} ${version} render`) ?? 0,
  });
}

/** The most frequent first. */
export async function listFailures(
  { config, database }: Services,
  actor: Actor,
  { name, version }: ReleaseId,
): Promise<RemoteFailure[]> {
  const db = database.unscoped;
  await requireRemote(config, db, actor, name);
  const rows = await db
    .selectFrom('remote_failures')
    .selectAll()
    .where((eb) => eb.and({ name, version }))
    .orderBy('count', 'desc')
    .orderBy('last_at', 'desc')
    .execute();
  const organizations = await findOrganizations(
    db,
    rows.flatMap(({ organization_ids }) => organization_ids),
  );
  return rows.map(({ stage, reason, count, ...row }) => ({
    stage,
    reason,
    count,
    part: row.part || null,
    location: row.location || null,
    organizations: presentOrganizations(
      organizations.filter(({ id }) => row.organization_ids.includes(id)),
    ),
    first_at: row.first_at.toISOString(),
    last_at: row.last_at.toISOString(),
  }));
}

export function deleteOldFailures({ database, now }: Services): Promise<void> {
  const cutoff = after(now(), -REMOTE_FAILURE_LIMITS.days * DAY);
  return deleteAll(database.unscoped, 'remote_failures', sql`last_at < ${cutoff}`);
}
