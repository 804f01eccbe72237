/** The set of releases that each organization gets, and whether a remote fits in it. */
import type { RemoteDescription, ShellDescription } from '@redoubt/shared-contracts/remote';
import { findIncompatibility } from '@redoubt/shared-contracts/remote-fit';
import type { ChosenOrganization } from './organizations';

export interface Staging {
  remote: RemoteDescription;
  /** Deleted ones too, which get it again if they are restored. */
  organizations: ChosenOrganization[];
}

export interface InUse {
  /** What everyone gets, by name. */
  current: RemoteDescription[];
  /** What some organizations get instead. */
  staged: Map<string, Staging>;
}

export interface Misfit {
  version: string;
  reason: string;
  organization: ChosenOrganization;
}

/** The first of these organizations in whose set the remote does not fit. */
export function findMisfit(
  { current, staged }: InUse,
  shell: ShellDescription,
  name: string,
  organizations: ChosenOrganization[],
): Misfit | undefined {
  const stagings = [...staged.values()].map((staging) => ({
    remote: staging.remote,
    ids: new Set(staging.organizations.map(({ id }) => id)),
  }));
  const checked = new Set<string>();
  for (const organization of organizations) {
    const own = stagings.filter(({ ids }) => ids.has(organization.id)).map(({ remote }) => remote);
    const combination = own.map((remote) => remote.name).join();
    if (checked.has(combination)) continue;
    checked.add(combination);
    const set = new Map([...current, ...own].map((remote) => [remote.name, remote]));
    const remote = set.get(name);
    const reason = remote && findIncompatibility(remote, shell, [...set.values()]);
    if (reason) return { version: remote.version, reason, organization };
  }
  return undefined;
}
