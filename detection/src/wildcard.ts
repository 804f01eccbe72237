export type Matcher = (text: string) => boolean;

/** `*` is any text. Each piece is taken at its first place, so no pattern can make this backtrack. */
export function compileWildcard(pattern: string): Matcher {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.endsWith(last) || !text.startsWith(first)) return false;
    let from = first.length;
    for (const piece of pieces) {
      const found = text.indexOf(piece, from);
      if (found < 0) return false;
      from = found + piece.length;
    }
    return text.length - last.length >= from;
  };
}
