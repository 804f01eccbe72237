import type { AllowRule } from '@redoubt/shared-contracts/allow-rule';
import type { FindingProcess, ProcessDetails, Variant } from '@redoubt/shared-contracts/findings';
import { wildcardMatches } from '../wildcard';
import { isWindowsPath, pathMatches } from './paths';

export interface Subject {
  variant: Variant;
  hostname: string;
  process: FindingProcess;
}

const lower = (text: string): string => text.toLowerCase();
const sameName = (one: string, other: string): boolean => lower(one) === lower(other);

/** A fact that the rule asks for and the evidence lacks is a mismatch. */
function holds<Wanted>(
  wanted: Wanted | undefined,
  actual: string | undefined,
  test: (wanted: Wanted, actual: string) => boolean,
): boolean {
  return wanted === undefined || (actual !== undefined && test(wanted, actual));
}

function namesProgram({ path, hashes, signer }: AllowRule): boolean {
  return !!(path || hashes || signer);
}

export function namesParent({ parent_path, parent_sha256, parent_signer }: AllowRule): boolean {
  return !!(parent_path || parent_sha256 || parent_signer);
}

/** A script is as much the parent of what it starts as its interpreter is. */
function isNamedParent(rule: AllowRule, { path, script, sha256, signer }: ProcessDetails): boolean {
  return (
    [path, script].some((file) => holds(rule.parent_path, file, pathMatches)) &&
    holds(rule.parent_sha256, sha256, sameName) &&
    holds(rule.parent_signer, signer, sameName)
  );
}

function hasNamedParent(rule: AllowRule, process: FindingProcess): boolean {
  // Such a finding does not say which children did it, so the rule must not ask.
  const countsItself =
    process.through_children && !namesProgram(rule) && !rule.script && !rule.command_line;
  const ancestors = countsItself ? [process, ...process.parents] : process.parents;
  return ancestors.some((ancestor) => isNamedParent(rule, ancestor));
}

export function allows(rule: AllowRule, subject: Subject, now: number): boolean {
  const { variant, hostname, process } = subject;
  if (process.attribution === 'unknown') return false;
  if (!namesProgram(rule) && !namesParent(rule)) return false;
  if (rule.expires_at !== undefined && Date.parse(rule.expires_at) <= now) return false;

  const cased = isWindowsPath(process.path ?? '') ? lower : String;
  return (
    holds(rule.variant, variant, Object.is) &&
    holds(rule.hashes, process.sha256, (hashes, hash) => hashes.includes(lower(hash))) &&
    holds(rule.path, process.path, pathMatches) &&
    holds(rule.script, process.script, pathMatches) &&
    holds(rule.signer, process.signer, sameName) &&
    holds(rule.user, process.user, (one, other) => cased(one) === cased(other)) &&
    holds(rule.hostname, hostname, (pattern, name) =>
      wildcardMatches(lower(pattern), lower(name)),
    ) &&
    holds(rule.command_line, process.command_line, (pattern, line) =>
      wildcardMatches(cased(pattern), cased(line.trim())),
    ) &&
    (!namesParent(rule) || hasNamedParent(rule, process))
  );
}
