/** For many rows of short values, where naming each column in each row would cost more than storing it. */
import { sql, type RawBuilder } from 'kysely';
import { json } from './text';

function plainValueOf(value: unknown): unknown {
  if (typeof value !== 'object' || !value) return value ?? null;
  return value instanceof Date ? value.toISOString() : json(value);
}

function isConstant(values: unknown[]): boolean {
  return values.every((value) => value === values[0]);
}

/**
 * A subquery with the columns of `types`, in that order and of those SQL types. Each is one parameter,
 * and a value that all rows share is sent and parsed once. An object or a list is sent as JSON.
 */
export function rowsByColumn<Row>(
  types: Record<keyof Row & string, string>,
  rows: Row[],
): RawBuilder<unknown> {
  const lists = [sql`generate_series(1, ${rows.length}::integer)`];
  const listNames = ['row_number'];
  const columns = Object.entries<string>(types).map(([name, type]) => {
    const given = rows.map((row) => row[name as keyof Row]);
    const values = (isConstant(given) ? given.slice(0, 1) : given).map(plainValueOf);
    if (isConstant(values)) return sql`${values[0] ?? null}::${sql.raw(`${type} as ${name}`)}`;
    lists.push(sql`json_array_elements_text(${json(values)}::text::json)`);
    listNames.push(name);
    return sql.raw(`${name}::${type}`);
  });
  // `offset 0` hides the shared values from the planner, which would scan a table for half of a key.
  return sql`(select ${sql.join(columns)}
    from rows from (${sql.join(lists)}) as given (${sql.raw(listNames.join(', '))}) offset 0)`;
}

/** The value for a `text[]` column of `rowsByColumn`. The words are the server's own, and need no quotes. */
export function wordList(words: readonly string[]): string {
  return `{${words.join()}}`;
}
