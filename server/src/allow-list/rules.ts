import type { AllowRule } from '@redoubt/shared-contracts/allow-rule';
import type { SelectQueryBuilder } from 'kysely';
import type { Queries } from '../database/database';
import { ownOrInherited } from '../database/queries';
import type { Row, Tables } from '../database/tables';

export type Entry = Row<'allow_entries'>;

export function entriesFor(
  tx: Queries,
  organizationId: string,
): SelectQueryBuilder<Tables, 'allow_entries', object> {
  return tx.selectFrom('allow_entries').where(ownOrInherited(organizationId));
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
