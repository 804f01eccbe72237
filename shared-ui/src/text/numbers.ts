export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

/** "1 file", "1,200 files". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}
