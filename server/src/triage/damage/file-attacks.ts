/** What can be done for a damaged file, from what is known of each attack on it. Neither order nor repeats matter. */
import { isDeepStrictEqual } from 'node:util';
import { SERVER_CODES } from '@redoubt/shared-contracts/recovery-codes';
import type { FileAttack, Hit, Recovery } from '../../core/database/tables/damage';

/** A job that raises an alert each day must not make a file's row grow without end. */
const MAX_ATTACKS = 20;

export const NOT_REPORTED = { recovery: 'not_reported', attack_id: '' };

type Outlook = Omit<Recovery, 'recovery_overridden_by'>;

/** The code is an endpoint's text, and becomes part of a key. */
export function copyCodeOf(given: string): string {
  return /^[a-z0-9_]{1,40}$/.test(given) && !SERVER_CODES.includes(given) ? given : 'other';
}

function pick(
  choose: (...values: number[]) => number,
  one: number | undefined,
  other: number | undefined,
): number | undefined {
  return one === undefined || other === undefined ? (one ?? other) : choose(one, other);
}

/** All that a finding tells of an attack is its id. */
function isOnlyNamed(attack: FileAttack): boolean {
  return Object.keys(attack).length === 1;
}

function combine(one: FileAttack, other: FileAttack): FileAttack {
  if (isOnlyNamed(other)) return one;
  const combined: FileAttack = {
    id: one.id,
    first: pick(Math.min, one.first, other.first),
    last: pick(Math.max, one.last, other.last),
    copy: ((other.last ?? 0) >= (one.last ?? 0) ? other : one).copy,
    restored: pick(Math.max, one.restored, other.restored),
    beside: pick(Math.max, one.beside, other.beside),
    miss: ((other.miss?.serial ?? 0) > (one.miss?.serial ?? 0) ? other : one).miss,
  };
  // As the database returns it, so that an unchanged row is seen to be unchanged.
  return JSON.parse(JSON.stringify(combined)) as FileAttack;
}

/** One that no report has named yet is the newest. */
const startOf = ({ first }: FileAttack): number => first ?? Number.MAX_SAFE_INTEGER;

/** Each attack once, oldest first. */
export function mergeAttacks(attacks: FileAttack[]): FileAttack[] {
  if (attacks.length < 2) return attacks;
  const byId = new Map<string, FileAttack>();
  for (const attack of attacks) {
    const known = byId.get(attack.id);
    byId.set(attack.id, known ? combine(known, attack) : attack);
  }
  return [...byId.values()].sort((one, other) => startOf(one) - startOf(other));
}

export function latestAttacks(attacks: FileAttack[]): FileAttack[] {
  return mergeAttacks(attacks).slice(-MAX_ATTACKS);
}

/** Undoing an attack also undoes those that began later and were over by then. */
function codeOf(attack: FileAttack, all: FileAttack[]): string {
  const { first, last = 0, miss } = attack;
  const undoing = all.filter(
    (each) =>
      (each.id === attack.id || (first !== undefined && startOf(each) < first)) &&
      (each.restored ?? -1) >= last,
  );
  if (undoing.length)
    return undoing.some(({ beside = -1 }) => beside >= last) ? 'restored_beside' : 'restored';
  return miss && miss.after >= last ? miss.code : (attack.copy ?? NOT_REPORTED.recovery);
}

/**
 * Lower comes first. A copy that can be put back comes before all else, and a file counts as
 * restored only once every attack on it is undone.
 */
function urgencyOf({ recovery }: Outlook): number {
  return ['kept', 'failed', undefined, 'not_reported', 'restored_beside', 'restored'].indexOf(
    recovery === 'kept' || SERVER_CODES.includes(recovery) ? recovery : undefined,
  );
}

export function byUrgency(one: Outlook, other: Outlook): number {
  return urgencyOf(one) - urgencyOf(other);
}

/** Of equals the newest attack is taken, whose copy lasts longest. */
function outlookOf(own: FileAttack[], all: FileAttack[]): Outlook {
  const outlooks = own.toReversed().map((attack) => {
    const recovery = codeOf(attack, all);
    return { recovery, attack_id: recovery === 'kept' || recovery === 'failed' ? attack.id : '' };
  });
  return outlooks.sort(byUrgency)[0] ?? NOT_REPORTED;
}

/** For the hits on one file. An attack can raise several alerts, and each learns what the others know of it. */
export function withOutlooks(hits: Hit[]): Hit[] {
  const [first] = hits;
  const isAlone = hits.length === 1 && first?.attacks.length === 1;
  const all = isAlone ? first.attacks : mergeAttacks(hits.flatMap(({ attacks }) => attacks));
  return hits.map((hit) => {
    const attacks = isAlone
      ? all
      : all.filter(({ id }) => hit.attacks.some((own) => own.id === id));
    const { recovery, attack_id } = outlookOf(attacks, all);
    const isSame =
      hit.recovery === recovery &&
      hit.attack_id === attack_id &&
      isDeepStrictEqual(attacks, hit.attacks);
    return isSame ? hit : { ...hit, attacks, recovery, attack_id };
  });
}
