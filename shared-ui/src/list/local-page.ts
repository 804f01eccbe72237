import { fold } from '../text/fold';
import type { ListControl } from './use-list';

/** Made when first needed, since that takes milliseconds. */
let collator: Intl.Collator | undefined;

type SortValue = string | number | null;

interface LocalRules<Row> {
  /** The texts in which the search looks. */
  searchIn: (row: Row) => (string | null)[];
  sortBy: Record<string, (row: Row) => SortValue>;
  /** For each multi-select filter, the row's value. */
  filterBy?: Record<string, (row: Row) => string>;
}

function compare(left: SortValue, right: SortValue): number {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  collator ??= new Intl.Collator(undefined, { numeric: true });
  return collator.compare(String(left ?? ''), String(right ?? ''));
}

/** Searches, filters, sorts and pages a list that the API returns whole. */
export function localPage<Row>(
  all: readonly Row[] | undefined,
  { url, search, sort, page, perPage }: ListControl,
  { searchIn, sortBy, filterBy = {} }: LocalRules<Row>,
): { rows: Row[] | undefined; total: number | undefined } {
  if (!all) return { rows: undefined, total: undefined };
  const wanted = fold(search.trim());
  const matches = all.filter(
    (row) =>
      searchIn(row).some((text) => fold(text ?? '').includes(wanted)) &&
      Object.entries(filterBy).every(
        ([key, valueOf]) => !url.has(key) || url.getAll(key).includes(valueOf(row)),
      ),
  );
  const sortValue = Object.hasOwn(sortBy, sort.by) ? sortBy[sort.by] : undefined;
  if (sortValue) {
    matches.sort(
      (left, right) => compare(sortValue(left), sortValue(right)) * (sort.descending ? -1 : 1),
    );
  }
  return { rows: matches.slice((page - 1) * perPage, page * perPage), total: matches.length };
}
