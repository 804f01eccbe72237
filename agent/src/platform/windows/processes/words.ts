import { splitCommandLine } from '@redoubt/detection/policies';

/** The program's name ends at its closing quote, and a backslash escapes nothing in it. */
const PROGRAM = /^[ \t]*((?:"[^"]*"?|[^ \t"])*)/;
const PIECE = /\\+"?|""?|[ \t]+|[^\\" \t]+/g;

/**
 * Windows passes one line, which each program splits. Nearly all follow the C runtime's rules, but
 * cmd.exe does not. `CommandLineToArgvW` would load the desktop's libraries into the service.
 */
export function wordsOf(line: string, isCmd: boolean): string[] {
  if (isCmd) return splitCommandLine(line, true);
  const [start = '', program = ''] = PROGRAM.exec(line) ?? [];
  const words = [program.replaceAll('"', '')];
  let word: string | undefined;
  let isQuoted = false;
  for (const [piece] of line.slice(start.length).matchAll(PIECE)) {
    if (/^[ \t]/.test(piece) && !isQuoted) {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    word ??= '';
    if (piece === '""') word += isQuoted ? '"' : '';
    else if (piece.endsWith('"')) {
      const backslashes = piece.length - 1;
      word += '\\'.repeat(backslashes >> 1);
      if (backslashes % 2 === 1) word += '"';
      else isQuoted = !isQuoted;
    } else word += piece;
  }
  return word === undefined ? words : [...words, word];
}
