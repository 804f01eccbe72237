const NUMBERS = new Intl.NumberFormat('en');

/** "1 host", "1,200 hosts". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${NUMBERS.format(count)} ${count === 1 ? one : many}`;
}

const MAX_NAMED = 10;

/** "a, b, c and 4 more". */
export function listOf(names: string[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** "2026-03-01 10:00 UTC". */
export function timeInWords(at: Date): string {
  return `${at.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
