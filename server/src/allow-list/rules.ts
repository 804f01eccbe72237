import type { AllowRule } from '@redoubt/shared-contracts/allow-rule';
import type { SelectQueryBuilder } from 'kysely';
import { contentRevision } from '../audit/edit-conflict';
import type { Queries } from '../database/database';
import { ownOrInherited } from '../database/queries';
import type { Row, Tables } from '../database/tables';
import { CONDITIONS } from './tables';

export type Entry = Row<'allow_entries'>;

export function entriesFor(
  tx: Queries,
  organizationId: string,
): SelectQueryBuilder<Tables, 'allow_entries', object> {
  return tx.selectFrom('allow_entries').where(ownOrInherited(organizationId));
}

/** Further hashes are added and removed one by one, so they stand in the way of no edit. */
export function revisionOf(entry: Entry): number {
  const edited = [
    ...CONDITIONS,
    'variant',
    'all_customers',
    'hidden',
    'name',
    'reason',
    'expires_at',
  ] as const;
  return contentRevision(...edited.map((column) => entry[column]));
}

export function toRule(entry: Entry): AllowRule {
  const { id, variant, sha256, children } = entry;
  return {
    id,
    variant: variant === 'both' ? undefined : variant,
    hashes: sha256 ? [sha256, ...children.map((child) => child.sha256)] : undefined,
    path: entry.path ?? undefined,
    signer: entry.signer ?? undefined,
    hostname: entry.hostname ?? undefined,
    user: entry.user ?? undefined,
    script: entry.script ?? undefined,
    command_line: entry.command_line ?? undefined,
    parent_path: entry.parent_path ?? undefined,
    parent_sha256: entry.parent_sha256 ?? undefined,
    parent_signer: entry.parent_signer ?? undefined,
    expires_at: entry.expires_at?.toISOString(),
  };
}

/** What is in force for an organization's hosts, oldest first, hidden entries included. */
export async function allowRulesFor(
  tx: Queries,
  organizationId: string,
  now: Date,
): Promise<AllowRule[]> {
  const entries = await entriesFor(tx, organizationId)
    .selectAll()
    .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now))
    .orderBy('created_at')
    .orderBy('id')
    .execute();
  return entries.map(toRule);
}
