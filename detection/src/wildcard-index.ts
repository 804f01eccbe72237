import { addTo } from './multimap';
import { compileWildcard, type Matcher } from './wildcard';

const MAX_KEY_LENGTH = 8;

interface Pattern<Value> {
  text: string;
  /** Compiled at first use, as most patterns are never tried. */
  matches?: Matcher;
  values: Value[];
}

/**
 * Many patterns, of which a text is tried against few. Each is filed under a short run of its own
 * literal characters, which any text that it matches must hold.
 */
export class WildcardIndex<Value> {
  private readonly byKey = new Map<string, Pattern<Value>[]>();
  private readonly keyLengths = new Set<number>();

  constructor(valuesByPattern: Map<string, Value[]>) {
    for (const [text, values] of valuesByPattern) {
      const key = this.leastUsedKey(text);
      addTo(this.byKey, key, { text, values });
      this.keyLengths.add(key.length);
    }
  }

  /** The values of the patterns that match. */
  find(text: string): Set<Value> {
    const candidates = new Set<Pattern<Value>[] | undefined>();
    for (const length of this.keyLengths) {
      for (let from = 0; from + length <= text.length; from++)
        candidates.add(this.byKey.get(text.slice(from, from + length)));
    }
    const found = new Set<Value>();
    for (const patterns of candidates) {
      for (const pattern of patterns ?? []) {
        if (pattern.values.every((value) => found.has(value))) continue;
        pattern.matches ??= compileWildcard(pattern.text);
        if (pattern.matches(text)) for (const value of pattern.values) found.add(value);
      }
    }
    return found;
  }

  /** Names tend to differ at their ends, so the search starts there. */
  private leastUsedKey(pattern: string): string {
    let best = { key: '', uses: Infinity };
    for (const piece of pattern.split('*').sort((one, other) => other.length - one.length)) {
      const length = Math.min(piece.length, MAX_KEY_LENGTH);
      for (let end = piece.length; length > 0 && end >= length; end--) {
        const key = piece.slice(end - length, end);
        const uses = this.byKey.get(key)?.length ?? 0;
        if (uses === 0) return key;
        if (uses < best.uses) best = { key, uses };
      }
    }
    return best.key;
  }
}
