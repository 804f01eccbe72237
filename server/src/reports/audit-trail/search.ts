/** Finds audit entries by the words in which the console shows them. */
import { LOG_TYPE_LABELS } from '@redoubt/shared-contracts/audit-labels';
import { sql, type Expression, type RawBuilder, type SqlBool } from 'kysely';
import { contains, containsJoined } from '../../core/database/text';

export const AGENT_NAME: RawBuilder<string | null> = sql`(select name from agents
  where (agents.organization_id, agents.id) = (audit_log.organization_id, audit_log.target_id))`;

/** The console shows `agent.revoked` as "Agent revoked", and `allow_list` as "Allow-list". */
const inWords = (column: string): Expression<string> =>
  sql`replace(replace(replace(${sql.ref(column)}::text, '.', ' '), '_', ' '), '-', ' ')`;

function matchesPart(text: string): Expression<SqlBool> {
  const words = (given: string): string => given.replace(/[._-]/g, ' ');
  // Inside JSON a backslash or a quotation mark is escaped.
  const inJson = JSON.stringify(text).slice(1, -1);
  const types = Object.entries(LOG_TYPE_LABELS)
    .filter(([, label]) => label.toLowerCase().includes(text.toLowerCase()))
    .map(([type]) => type);
  return sql`(${containsJoined(['actor_name', 'ip_address', sql`target_id::text`], text)}
    or ${containsJoined(['action', 'before', 'after'].map(inWords), words(inJson))}
    or log_type = any(${types}::text[])
    or audit_log.organization_id in (select id from organizations where ${contains(['name'], text)})
    or target_id in (select id from agents where ${contains(['name'], text)}))`;
}

/** The About column lists several things with commas between them, so each part may be anywhere. */
export function matchesShownText(search: string): Expression<SqlBool> {
  return sql`(${sql.join(search.split(', ', 10).map(matchesPart), sql` and `)})`;
}
