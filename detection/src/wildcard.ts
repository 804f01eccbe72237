export type Matcher = (text: string) => boolean;

/** V8's own compares a character at a time, which is many times slower for long texts that are alike. */
export function startsWith(text: string, start: string): boolean {
  return text.slice(0, start.length) === start;
}

/** `*` is any text. Each piece is taken at its first place, so no pattern can make this backtrack. */
export function compileWildcard(pattern: string): Matcher {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!startsWith(text, first) || text.slice(text.length - last.length) !== last) return false;
    let from = first.length;
    for (const piece of pieces) {
      const found = text.indexOf(piece, from);
      if (found < 0) return false;
      from = found + piece.length;
    }
    return text.length - last.length >= from;
  };
}
