import { startsWith } from '../wildcard';

export function isWindowsPath(path: string): boolean {
  return /^([a-z]:[\\/]|\\\\)/i.test(path);
}

function resolveDots(parts: string[]): string[] {
  const kept: string[] = [];
  for (const part of parts) {
    if (part === '..') kept.pop();
    else if (part && part !== '.') kept.push(part);
  }
  return kept;
}

/** One spelling for each file. Letter case counts, except on Windows. */
export function normalisePath(path: string): string {
  if (isWindowsPath(path)) {
    const plain = path.replace(/^\\\\\?\\unc\\/i, '\\\\').replace(/^\\\\\?\\(?=[a-z]:)/i, '');
    const root = /^(\\\\|[a-z]:)/i.exec(plain)?.[0] ?? '';
    const parts = resolveDots(plain.slice(root.length).split(/[\\/]/));
    return `${root.endsWith(':') ? `${root}\\` : root}${parts.join('\\')}`.toLowerCase();
  }
  // Linux adds this to the path of a program that has removed itself.
  const parts = resolveDots(path.replace(/ \(deleted\)$/, '').split('/'));
  return `${path.startsWith('/') ? '/' : ''}${parts.join('/')}`;
}

export function isFolderPattern(pattern: string): boolean {
  return /[\\/]\*$/.test(pattern);
}

export interface PathPattern {
  /** Normalised. A folder's ends in its separator. */
  text: string;
  isFolder: boolean;
}

export function compilePath(pattern: string): PathPattern {
  const text = normalisePath(pattern);
  const isFolder = isFolderPattern(text);
  return { text: isFolder ? text.slice(0, -1) : text, isFolder };
}

/** A folder covers everything below it, at any depth. */
export function coversPath({ text, isFolder }: PathPattern, normalised: string): boolean {
  return isFolder ? startsWith(normalised, text) : normalised === text;
}
