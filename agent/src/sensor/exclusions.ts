import { toRaw, type RawPath } from './raw-path';

/**
 * Whether a path is left out. A pattern is an absolute path, or a name at any depth, and `*` in it
 * is any text. What is below an excluded folder is excluded with it.
 */
export function excluder(patterns: string[]): (path: RawPath) => boolean {
  const tests = patterns
    .map((pattern) =>
      toRaw(pattern.trim())
        .replace(/\/+/g, '/')
        .replace(/(?<=.)\/$/, ''),
    )
    .filter(Boolean)
    .map(testFor);
  return (path) => tests.some((test) => test(path));
}

function testFor(pattern: string): (path: RawPath) => boolean {
  const pieces = pattern.split('*');
  if (pattern.startsWith('/')) {
    const below = `${pattern === '/' ? '' : pattern}/*`.split('*');
    return (path) => matches(pieces, path) || matches(below, path);
  }
  const depth = pattern.split('/').length;
  return (path) => matches(pieces, path.split('/').slice(-depth).join('/'));
}

/** Each piece is taken at its first place, so no pattern can make this backtrack. */
function matches([first = '', ...rest]: string[], text: string): boolean {
  const last = rest.pop();
  if (last === undefined) return text === first;
  let from = text.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = from < 0 ? -1 : text.indexOf(piece, from);
    from = found < 0 ? -1 : found + piece.length;
  }
  return from >= 0 && text.length - last.length >= from && text.endsWith(last);
}
