import { hostname } from 'node:os';
import { allows } from '@redoubt/detection/allow-list';
import type { Policy } from '@redoubt/shared-contracts/agent-protocol';
import type { FindingProcess, Variant } from '@redoubt/shared-contracts/findings';
import { withHash } from '../attribution/describe';

function withParentHashes(process: FindingProcess): FindingProcess {
  const parents = process.parents.map((parent) => ({
    ...parent,
    sha256: withHash({ ...parent, attribution: process.attribution, parents: [] }).sha256,
  }));
  return { ...process, parents };
}

/** As it is reported, so that the server can match whatever an entry names. */
export function withAllHashes(process: FindingProcess): FindingProcess {
  return withParentHashes(withHash(process));
}

export function hasAllowList(policy: Policy | undefined): boolean {
  return !!(policy?.allow_list.length || policy?.allow_list_by_parent?.length);
}

/** A suspension waits for this, so only the hashes that some entry asks for are worked out. */
export function isAllowed(
  policy: Policy | undefined,
  given: FindingProcess,
  variant: Variant,
): boolean {
  const rules = [...(policy?.allow_list ?? []), ...(policy?.allow_list_by_parent ?? [])];
  const asksForParents = rules.some(({ parent_sha256 }) => parent_sha256);
  // A process that is blamed for its children's acts may itself be the parent that is named.
  const asksForOwn =
    rules.some(({ hashes }) => hashes) || (asksForParents && given.through_children);
  const own = asksForOwn ? withHash(given) : given;
  const process = asksForParents ? withParentHashes(own) : own;
  const subject = { variant, hostname: hostname(), process };
  return rules.some((rule) => allows(rule, subject, Date.now()));
}
