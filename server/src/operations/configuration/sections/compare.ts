/** Pairs what a file lists with what is stored, and finds where they differ. */
import type { ConfigurationChange } from '@redoubt/shared-contracts/configuration';
import { indexBy } from '../names';
import type { Path } from '../steps';
import type { Planner } from './planner';

export type Fields = ConfigurationChange['fields'];

/** Of a new thing, these go without saying. */
const USUAL: Record<string, unknown> = {
  enabled: true,
  shared: false,
  hidden: false,
  all_customers: false,
};

/** For plain data whose keys are in the same order. */
export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** Of the fields that `wanted` has. Null, an empty list and an empty text all mean none. */
export function differences(stored: object | undefined, wanted: object): Fields {
  const values: Record<string, unknown> = { ...stored };
  const orNone = (value: unknown): unknown =>
    value === '' || isSame(value, []) ? null : (value ?? null);
  return Object.entries(wanted)
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => ({ field, before: orNone(values[field]), after: orNone(value) }))
    .filter(({ before, after }) => !isSame(before, after))
    .filter(({ field, after }) => stored || after !== USUAL[field]);
}

/** For a list whose order and repeats mean nothing. */
export function asSet<Item>(items: Item[]): Item[] {
  return [...new Set(items)].sort();
}

/** The path of a whole section, and how its items are told apart. */
interface Section<Wanted, Stored> {
  key: string;
  noun: string;
  /** What two items must not share, in words. */
  identity?: string;
  /** How many an organization can have. */
  max?: number;
  /** Undefined for an item that is at fault, and has been reported. */
  keyOfWanted: (wanted: Wanted, path: Path) => string | undefined;
  keyOfStored: (stored: Stored) => string;
}

export interface Pair<Wanted, Stored> {
  path: Path;
  wanted: Wanted;
  stored?: Stored;
}

/** By `id` where the file gives one, else by key. */
export function pairUp<Wanted extends object, Stored extends { id: string }>(
  planner: Planner,
  {
    key: section,
    noun,
    identity = 'name',
    max = Infinity,
    keyOfWanted,
    keyOfStored,
  }: Section<Wanted, Stored>,
  listed: Wanted[],
  all: Stored[],
): { pairs: Pair<Wanted, Stored>[]; unlisted: Stored[] } {
  const idOf = (wanted: { id?: string }): string | undefined => wanted.id;
  const ids = new Set(listed.map(idOf));
  const byId = new Map(all.map((stored) => [stored.id, stored]));
  const byKey = indexBy(
    all.filter(({ id }) => !ids.has(id)),
    keyOfStored,
  );
  const taken = new Set<Stored>();
  /** For each key so far: whether every item that has it is stored under it already. */
  const seen = new Map<string, boolean>();
  const pairs: Pair<Wanted, Stored>[] = [];

  for (const [index, wanted] of listed.entries()) {
    const path = [section, index];
    const key = keyOfWanted(wanted, path);
    if (key === undefined) continue;
    const id = idOf(wanted);
    const [stored, another] = id ? [byId.get(id)] : (byKey.get(key) ?? []);
    const keepsKey = !!stored && keyOfStored(stored) === key;
    if (id && !stored) {
      planner.problem([...path, 'id'], `No ${noun} has this id. To add one, leave the id out.`);
    } else if (another) {
      planner.problem(
        path,
        `More than one ${noun} has this ${identity}. Add the id of the one that you mean, which an export shows.`,
      );
    } else if ((stored && taken.has(stored)) || (seen.has(key) && !(keepsKey && seen.get(key)))) {
      planner.problem(
        path,
        `An earlier ${noun} in this list has the same ${id ? `id or ${identity}` : identity}.`,
      );
    } else if (stored && !keepsKey && byKey.has(key)) {
      planner.problem(path, `Another ${noun} has this ${identity}.`);
    } else {
      pairs.push({ path, wanted, stored });
    }
    seen.set(key, keepsKey);
    if (stored) taken.add(stored);
  }
  const unlisted = all.filter((stored) => !taken.has(stored));
  const total = pairs.length + (planner.shared.prune ? 0 : unlisted.length);
  if (total > max && pairs.some(({ stored }) => !stored))
    planner.problem(
      [section],
      `An organization can have ${max} of these, and this one would have ${total}.`,
    );
  return { pairs, unlisted };
}

/**
 * The priority to give each pair, in turn, for the list to end in the file's order. Undefined where
 * it can stay. What the file does not list is never moved.
 */
export function prioritiesFor<Stored>(
  pairs: Pair<unknown, Stored>[],
  all: Stored[],
): (number | undefined)[] {
  const order: unknown[] = [...all];
  const listed = new Set<unknown>(pairs.map(({ stored }) => stored));
  const first = order.findIndex((item) => listed.has(item));
  let next = first < 0 ? order.length : first;

  return pairs.map((pair) => {
    const item = pair.stored ?? pair;
    const at = order.indexOf(item);
    if (at >= next) {
      next = at + 1;
      return undefined;
    }
    if (at >= 0) order.splice(at, 1);
    else next += 1;
    order.splice(next - 1, 0, item);
    return next;
  });
}
