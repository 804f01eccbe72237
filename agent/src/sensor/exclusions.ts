import { isAbsolute, parse, sep } from 'node:path';
import { compileWildcard } from '@redoubt/detection/wildcard';
import { foldCase, HAS_WINDOWS_PATHS } from '../paths';
import { toRaw, toText, type RawPath } from '../platform/raw-path';

/**
 * Whether a path is left out. A pattern is an absolute path, or a name at any depth, and `*` in it
 * is any text. What is below an excluded folder is excluded with it.
 */
export function excluder(patterns: string[]): (path: RawPath) => boolean {
  const tests = patterns
    .map((pattern) => withoutSpareSeparators(comparable(toRaw(pattern.trim()))))
    .filter(Boolean)
    .map(testFor);
  return (path) => {
    const compared = comparable(path);
    return tests.some((test) => test(compared));
  };
}

function comparable(path: RawPath): string {
  return HAS_WINDOWS_PATHS ? foldCase(toText(path)) : path;
}

function withoutSpareSeparators(pattern: string): string {
  const { root } = parse(pattern);
  return root + pattern.slice(root.length).split(sep).filter(Boolean).join(sep);
}

function testFor(pattern: string): (path: RawPath) => boolean {
  const matches = compileWildcard(pattern);
  if (isAbsolute(pattern)) {
    const isBelow = compileWildcard(pattern.endsWith(sep) ? `${pattern}*` : `${pattern}${sep}*`);
    return (path) => matches(path) || isBelow(path);
  }
  const depth = pattern.split(sep).length;
  return (path) => matches(path.split(sep).slice(-depth).join(sep));
}
