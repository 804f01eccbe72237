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

/** A folder covers everything below it, at any depth. */
export function pathMatches(pattern: string, path: string): boolean {
  const [wanted, actual] = [normalisePath(pattern), normalisePath(path)];
  return isFolderPattern(wanted) ? actual.startsWith(wanted.slice(0, -1)) : actual === wanted;
}
