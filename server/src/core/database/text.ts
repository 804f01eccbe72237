import { sql, type Expression, type SqlBool } from 'kysely';

/** Whole pairs match too, which is quicker to test and only costs them the slow way. */
const MAYBE_UNSTORABLE = /[\0\ud800-\udfff]/;

/** PostgreSQL refuses NUL, and jsonb refuses lone surrogates too. Endpoints send both. */
export function storable(text: string): string {
  return MAYBE_UNSTORABLE.test(text) ? text.replace(/[\0\p{Surrogate}]/gu, '\uFFFD') : text;
}

/** Whether every text in a value can be stored as it is. Checking is far quicker than replacing. */
export function isFitToStore(value: unknown, maxLength: number): boolean {
  if (typeof value === 'string') return value.length <= maxLength && !MAYBE_UNSTORABLE.test(value);
  if (typeof value !== 'object' || !value) return true;
  for (const key in value) if (!isFitToStore(value[key as keyof object], maxLength)) return false;
  return true;
}

/** Much deeper, and writing a value as JSON overflows the stack. */
export const MAX_JSON_LEVELS = 500;

/** Ask it of any value whose schema leaves its shape open. */
export function isTooDeep(value: unknown, levels = MAX_JSON_LEVELS): boolean {
  if (typeof value !== 'object' || !value) return false;
  return levels === 0 || Object.values(value).some((item) => isTooDeep(item, levels - 1));
}

/** The value for a jsonb column, with each text in it cut to `maxLength` characters. */
export function json(value: unknown, maxLength = Infinity): string {
  const plain = JSON.stringify(value);
  // Whatever cannot be stored is written as such an escape.
  if ((plain.length <= maxLength && !plain.includes('\\u')) || isFitToStore(value, maxLength))
    return plain;
  return JSON.stringify(value, (_key, item: unknown) =>
    typeof item === 'string' ? cut(item, maxLength) : item,
  );
}

export function cut(text: string, maxLength: number): string {
  return storable(text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text);
}

/** True when any of the columns holds the text, in any letter case. No character is special. */
export function contains(
  columns: (string | Expression<string>)[],
  text: string,
): Expression<SqlBool> {
  const pattern = `%${text.replace(/[\\%_]/g, '\\$&')}%`;
  const tests = columns.map(
    (column) => sql`${typeof column === 'string' ? sql.ref(column) : column} ilike ${pattern}`,
  );
  return sql<SqlBool>`(${sql.join(tests, sql` or `)})`;
}

/** The same for a search through very many rows: it folds the case once for a row, and once for the text. */
export function containsJoined(
  columns: (string | Expression<string>)[],
  text: string,
): Expression<SqlBool> {
  if (text.includes('\n')) return contains(columns, text);
  const parts = columns.map((column) => (typeof column === 'string' ? sql.ref(column) : column));
  return sql`strpos(lower(concat_ws(E'\n', ${sql.join(parts)})), lower(${text})) > 0`;
}
