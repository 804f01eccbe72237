/** What every change of a remote's releases shares: the lock, the checks, the audit entry and the hint. */
import { isDeepStrictEqual } from 'node:util';
import type { ReleaseChange, SeenVersions } from '@redoubt/shared-contracts/releases';
import type { RemoteDescription, ShellDescription } from '@redoubt/shared-contracts/remote';
import { findIncompatibility, findWarnings } from '@redoubt/shared-contracts/remote-fit';
import { sql } from 'kysely';
import { auditPlatform, type Actor, type AuditEntry } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { conflict } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { requireRemote } from '../../identity/access/publish-scope';
import { runningShell } from './bundled';
import { readCatalogue, type Catalogue } from './catalogue';
import { presentOrganizations } from './organizations';
import { findMisfit, type Staging } from './sets';

/** What one remote has in use. */
export interface RemoteState {
  bundled?: RemoteDescription;
  /** The published release that everyone gets in its place. */
  chosen?: RemoteDescription;
  staging?: Staging;
}

export type Decision = { action: AuditEntry['action'] } & (
  | { forEveryone: RemoteDescription | 'bundled' }
  /** Null withdraws it. */
  | { staging: Staging | null }
);

interface Change {
  actor: Actor;
  name: string;
  seen?: SeenVersions;
  /** Gives nothing if there is nothing to do. */
  decide: (tx: Queries, state: RemoteState) => Promise<Decision | undefined>;
}

const STAGED_SIGN_IN =
  'Sign-in comes before an organization is known, so a staged mf-auth reaches only the pages of signed-in users. Its sign-in pages are first used when it is promoted.';

const forEveryone = ({ chosen, bundled }: RemoteState): RemoteDescription | undefined =>
  chosen ?? bundled;
export const currentVersion = (state: RemoteState): string | null =>
  forEveryone(state)?.version ?? null;

export function warningsOf(
  remote: RemoteDescription,
  shell: ShellDescription,
  isStaged: boolean,
): string[] {
  const ofSignIn = isStaged && remote.name === 'mf-auth' ? [STAGED_SIGN_IN] : [];
  return [...findWarnings(remote, shell), ...ofSignIn];
}

export function changedMeanwhile(name: string, state: RemoteState): Error {
  const current = currentVersion(state);
  const staged = state.staging ? `${state.staging.remote.version} is staged` : 'none is staged';
  return conflict(
    'release_changed',
    `The releases of ${name} have changed since you looked: ${current ?? 'none'} is in use for everyone, and ${staged}. Check them, and try again.`,
  );
}

function requireAsSeen(name: string, state: RemoteState, seen: SeenVersions): void {
  const { remote, organizations = [] } = state.staging ?? {};
  if (seen.current !== currentVersion(state) || seen.staged !== (remote?.version ?? null))
    throw changedMeanwhile(name, state);
  const ids = new Set(presentOrganizations(organizations).map(({ entity_id }) => entity_id));
  if (!seen.organization_ids || isDeepStrictEqual(new Set(seen.organization_ids), ids)) return;
  throw conflict(
    'release_changed',
    `The organizations that ${name} is staged for have changed since you looked. Check them, and try again.`,
  );
}

/** A release for everyone ends the staging, or the staged organizations would miss an urgent fix. */
function stateAfter(before: RemoteState, decision: Decision): RemoteState {
  if ('staging' in decision) return { ...before, staging: decision.staging ?? undefined };
  const chosen = decision.forEveryone === 'bundled' ? undefined : decision.forEveryone;
  return { bundled: before.bundled, chosen };
}

/** Checks the remote in every set that the change reaches. */
function requireFit(
  catalogue: Catalogue,
  shell: ShellDescription,
  name: string,
  after: RemoteState,
  reachesEveryone: boolean,
): void {
  const remote = forEveryone(after);
  const reason = reachesEveryone && remote && findIncompatibility(remote, shell, catalogue.current);
  if (reason) throw conflict('release_misfit', `${name} ${remote.version} does not fit. ${reason}`);

  const others = catalogue.current.filter((each) => each.name !== name);
  const staged = new Map(catalogue.staged);
  if (after.staging) staged.set(name, after.staging);
  else staged.delete(name);
  const reached = reachesEveryone
    ? [...staged.values()]
    : [after.staging, catalogue.staged.get(name)];
  const misfit = findMisfit(
    { current: remote ? [...others, remote] : others, staged },
    shell,
    name,
    reached.flatMap((staging) => staging?.organizations ?? []),
  );
  if (!misfit) return;
  const { name: where, deleted_at } = misfit.organization;
  throw conflict(
    'release_misfit',
    `${name} ${misfit.version} does not fit what ${where}${deleted_at ? ', if restored,' : ''} gets. ${misfit.reason}`,
  );
}

/** Those that an upgrade has ended were not checked against this change, so they must not come back. */
async function dropEndedStagings(tx: Queries, { staged }: Catalogue): Promise<void> {
  const isEnded = sql<boolean>`name <> all(${[...staged.keys()]}::text[])`;
  await tx.deleteFrom('remote_stagings').where(isEnded).execute();
}

async function store(
  tx: Queries,
  name: string,
  { bundled, chosen, staging }: RemoteState,
  reachesEveryone: boolean,
): Promise<void> {
  const shared = { name, bundled_version: bundled?.version };
  await tx.deleteFrom('remote_stagings').where('name', '=', name).execute();
  if (staging) {
    const organization_ids = staging.organizations.map(({ id }) => id);
    const row = { ...shared, version: staging.remote.version, organization_ids };
    await tx.insertInto('remote_stagings').values(row).execute();
  }
  if (!reachesEveryone) return;
  await tx.deleteFrom('remote_choices').where('name', '=', name).execute();
  if (!chosen) return;
  const choice = { ...shared, version: chosen.version };
  await tx.insertInto('remote_choices').values(choice).execute();
}

function audited(name: string, state: RemoteState): object {
  const { staging } = state;
  return {
    name,
    release: currentVersion(state),
    ...(staging && {
      staged: staging.remote.version,
      organizations: staging.organizations.map((organization) => organization.name),
    }),
  };
}

function presentChange(name: string, before: RemoteState, after: RemoteState): ReleaseChange {
  const [current, { staging }] = [currentVersion(after), after];
  const wasStaged = before.staging?.remote.version;
  const isStillUsed = wasStaged === current || wasStaged === staging?.remote.version;
  return {
    name,
    previous: currentVersion(before),
    current,
    staged: staging && {
      version: staging.remote.version,
      organizations: presentOrganizations(staging.organizations),
    },
    withdrawn: isStillUsed ? undefined : wasStaged,
  };
}

export async function applyChange(
  services: Services,
  { actor, name, seen, decide }: Change,
): Promise<ReleaseChange> {
  const shell = await runningShell(services);
  return services.database.transaction(async (tx) => {
    // Two releases that each fit alone must not both claim one route.
    await sql`lock table remote_choices in exclusive mode`.execute(tx);
    await requireRemote(services.config, tx, actor, name);
    const catalogue = await readCatalogue(services, tx);
    const before: RemoteState = {
      bundled: catalogue.bundled.get(name),
      chosen: catalogue.chosen.get(name),
      staging: catalogue.staged.get(name),
    };
    if (seen) requireAsSeen(name, before, seen);
    const decision = await decide(tx, before);
    if (!decision) return presentChange(name, before, before);

    const after = stateAfter(before, decision);
    const reachesEveryone = 'forEveryone' in decision;
    requireFit(catalogue, shell, name, after, reachesEveryone);
    await dropEndedStagings(tx, catalogue);
    await store(tx, name, after, reachesEveryone);
    await auditPlatform(tx, {
      action: decision.action,
      actor,
      at: services.now(),
      before: audited(name, before),
      after: audited(name, after),
    });
    await services.live.hintAll(tx, 'release');

    const shipped = reachesEveryone ? after.chosen : after.staging?.remote;
    const warnings = shipped ? warningsOf(shipped, shell, !reachesEveryone) : [];
    return { ...presentChange(name, before, after), ...(warnings.length > 0 && { warnings }) };
  });
}
