import type { Database, Queries } from '../../core/database/database';
import { chunksOf } from '../../core/database/queries';

const ORGANIZATIONS_AT_ONCE = 25;

/** Reads a few organizations in each transaction, so that a provider's 500 hold up no other request. */
export async function inParts<Item>(
  database: Database,
  organizationIds: string[],
  read: (tx: Queries, ids: string[]) => Promise<Item[]>,
): Promise<Item[]> {
  const parts: Item[][] = [];
  for (const ids of chunksOf(organizationIds, ORGANIZATIONS_AT_ONCE))
    parts.push(await database.scoped(ids, (tx) => read(tx, ids)));
  return parts.flat();
}
