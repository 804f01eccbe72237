import { hostname } from 'node:os';
import { memoize } from '@redoubt/detection';
import type { FindingProcess, Variant } from '@redoubt/shared-contracts/findings';
import type { ProcessInspector } from '../platform/processes';
import { allowListOf, type ActivePolicy } from '../policy/active-policy';
import { withHash } from '../processes/describe';

function withParentHashes(processes: ProcessInspector, process: FindingProcess): FindingProcess {
  const { attribution } = process;
  const parents = process.parents.map((parent) => {
    const { sha256, signer } = withHash(processes, { ...parent, attribution, parents: [] });
    return { ...parent, sha256, ...(signer && { signer }) };
  });
  return { ...process, parents };
}

/** As it is reported, so that the server can match whatever an entry names. */
export function withAllHashes(
  processes: ProcessInspector,
  process: FindingProcess,
): FindingProcess {
  return withParentHashes(processes, withHash(processes, process));
}

const signersNamedIn = memoize(({ rules }: ReturnType<typeof allowListOf>) => ({
  own: rules.some(({ signer }) => signer),
  ofParents: rules.some(({ parent }) => parent?.signer),
}));

export function hasAllowList(policy: ActivePolicy | undefined): boolean {
  return !!policy && allowListOf(policy).rules.length > 0;
}

/** A suspension waits for this, so only the hashes and signers that some entry asks for are worked out. */
export function isAllowed(
  processes: ProcessInspector,
  policy: ActivePolicy | undefined,
  given: FindingProcess,
  variant: Variant,
): boolean {
  if (!policy) return false;
  const list = allowListOf(policy);
  const signers = processes.executables && signersNamedIn(list);
  const asksForParents = list.namesParentHashes || signers?.ofParents;
  // A process that is blamed for its children's acts may itself be the parent that is named.
  const asksForOwn = list.namesHashes || signers?.own || (asksForParents && given.through_children);
  const own = asksForOwn ? withHash(processes, given) : given;
  const process = asksForParents ? withParentHashes(processes, own) : own;
  return !!list.find({ variant, hostname: hostname(), process }, Date.now());
}
