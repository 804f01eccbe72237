/** An allow-list without its conditions, which can be a hundred megabytes. It is enough to version and divide it. */
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { digest } from '../../core/secrets/tokens';

const MAX_PART_BYTES = 512 * 1024;

/** What a rule's JSON holds beside that which `rule_bytes` counts. */
const UNCOUNTED_BYTES = { id: 45, expiry: 43 };

export interface EntryOutline {
  id: string;
  /** Of all that its rule says. */
  digest: string;
  /** An upper bound on the length of its rule's JSON. */
  bytes: number;
  createdAt: number;
  byParent: boolean;
}

/** Entries that are read and sent together. Either all name a parent or none does. */
export interface ListPart {
  digest: string;
  ids: string[];
  byParent: boolean;
}

export interface ListOutline {
  /** Whose list it is, and whether only the entries for all customers. */
  key: string;
  /** Those in force, oldest first, hidden ones included. */
  entries: EntryOutline[];
  parts: ListPart[];
  digest: string;
  bytes: number;
  parentEntries: number;
  /** When the first entry expires. */
  until: number;
}

export function entryDigest(row: {
  id: string;
  rule_digest: string;
  expires_at: Date | null;
}): string {
  return `${row.id}${row.rule_digest.slice(0, 32)}${row.expires_at?.getTime() ?? ''}`;
}

export function digestOf(entries: { digest: string }[]): string {
  return digest(entries.map((entry) => entry.digest).join()).slice(0, 32);
}

export function bytesOf(items: { bytes: number }[]): number {
  return items.reduce((sum, { bytes }) => sum + bytes, 0);
}

export function byAge(
  one: Pick<EntryOutline, 'id' | 'createdAt'>,
  other: Pick<EntryOutline, 'id' | 'createdAt'>,
): number {
  return one.createdAt - other.createdAt || (one.id < other.id ? -1 : 1);
}

/** By the bits of their ids, so that a change to one entry leaves the other parts as they are. */
export function divide(entries: EntryOutline[], bit = 0): EntryOutline[][] {
  if (entries.length === 0) return [];
  if (entries.length === 1 || bytesOf(entries) <= MAX_PART_BYTES) return [entries];
  const halves: [EntryOutline[], EntryOutline[]] = [[], []];
  for (const entry of entries) {
    const digit = parseInt(entry.id.replaceAll('-', '').charAt(bit >> 2), 16);
    halves[digit & (1 << (bit % 4)) ? 1 : 0].push(entry);
  }
  return halves.flatMap((half) => divide(half, bit + 1));
}

export function partsOf(entries: EntryOutline[]): ListPart[] {
  return [false, true].flatMap((byParent) =>
    divide(entries.filter((entry) => entry.byParent === byParent)).map((part) => ({
      digest: digestOf(part),
      ids: part.map(({ id }) => id),
      byParent,
    })),
  );
}

export async function readOutline(
  tx: Queries,
  ownerId: string,
  which: 'all' | 'for_customers',
  now: Date,
): Promise<ListOutline> {
  const rows = await tx
    .selectFrom('allow_entries')
    .select(['id', 'rule_digest', 'rule_bytes', 'created_at', 'expires_at'])
    .select(
      sql<boolean>`num_nonnulls(parent_path, parent_sha256, parent_signer) > 0`.as('byParent'),
    )
    .where('organization_id', '=', ownerId)
    .$if(which === 'for_customers', (query) => query.where('all_customers', '=', true))
    .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now))
    .execute();
  const entries = rows
    .map((row) => ({
      id: row.id,
      digest: entryDigest(row),
      bytes: row.rule_bytes + UNCOUNTED_BYTES.id + (row.expires_at ? UNCOUNTED_BYTES.expiry : 0),
      createdAt: row.created_at.getTime(),
      byParent: row.byParent,
    }))
    .sort(byAge);
  const until = Math.min(...rows.map(({ expires_at }) => expires_at?.getTime() ?? Infinity));
  return outlineOf(ownerId, which, entries, until);
}

export function outlineOf(
  ownerId: string,
  which: 'all' | 'for_customers',
  entries: EntryOutline[],
  until = Infinity,
): ListOutline {
  return {
    key: `${ownerId} ${which}`,
    entries,
    parts: partsOf(entries),
    digest: digestOf(entries),
    bytes: bytesOf(entries),
    parentEntries: entries.filter(({ byParent }) => byParent).length,
    until,
  };
}
