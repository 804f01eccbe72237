/** A file refers to things by name. */
import { closest, distance } from 'fastest-levenshtein';
import { excerptOf } from '../../core/http/plain-messages';

/** Names that differ only in letter case, in their spaces or in how an accent is encoded are one name. */
export function nameKey(name: string): string {
  return name.normalize().replace(/\s+/g, ' ').toLowerCase();
}

/** A sentence to add to a refusal, if one of the known words is close to the typed one. */
export function didYouMean(typed: string, known: string[]): string {
  if (!known.length) return '';
  const [word, keys] = [nameKey(excerptOf(typed)), known.map(nameKey)];
  const nearest = closest(word, keys);
  const isNear = distance(word, nearest) <= Math.max(2, word.length / 3);
  const likely = isNear ? nearest : keys.find((key) => word.length > 3 && key.includes(word));
  return likely ? ` Did you mean "${known[keys.indexOf(likely)]}"?` : '';
}

export function indexBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const index = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    index.set(key, [...(index.get(key) ?? []), item]);
  }
  return index;
}

/** Tells which of the items share their key with another, and so must be named by id. */
export function ambiguousAmong<Item>(
  items: Item[],
  keyOf: (item: Item) => string,
): (item: Item) => boolean {
  const index = indexBy(items, keyOf);
  return (item) => (index.get(keyOf(item))?.length ?? 0) > 1;
}

/** For groups and rules, which a file cannot name by id: stored names that are that alike go by their exact spelling. */
export function keyAmong(stored: { name: string }[]): (item: { name: string }) => string {
  const keyOf = ({ name }: { name: string }): string => nameKey(name);
  const isAmbiguous = ambiguousAmong(stored, keyOf);
  return (item) => (isAmbiguous(item) ? item.name : keyOf(item));
}
