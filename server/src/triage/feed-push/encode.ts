import { cut } from '../../core/database/text';
import type { OcsfEvent } from './ocsf';

/** Tried in turn. The shortest still leaves an id whole. */
const TEXT_LENGTHS = [2000, 1000, 500, 200, 100, 40];
const MAX_LIST_LENGTH = 10;

/** JSON leaves these as they are, and a terminal or a log viewer would obey them. */
const CONTROLS = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

function toJson(value: object, replacer?: (key: string, item: unknown) => unknown): string {
  return JSON.stringify(value, replacer).replace(
    CONTROLS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** One line of JSON. An event that is too large has its longest texts and lists cut, and says so. */
export function encode(event: OcsfEvent, maxBytes: number): string {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= maxBytes;
  const whole = toJson(event);
  if (fits(whole)) return whole;
  const marked = { ...event, unmapped: { ...event.unmapped, shortened: true } };
  for (const length of TEXT_LENGTHS) {
    const shorter = toJson(marked, (key, item) => {
      if (Array.isArray(item)) return item.slice(0, MAX_LIST_LENGTH) as unknown[];
      return typeof item === 'string' && key !== 'src_url' ? cut(item, length) : item;
    });
    if (fits(shorter)) return shorter;
  }
  // What is left is the class, the numbers and the ids.
  const numbers = Object.entries(event).filter(([, item]) => typeof item === 'number');
  const { metadata } = event;
  return toJson({ ...Object.fromEntries(numbers), metadata, unmapped: { shortened: true } });
}
