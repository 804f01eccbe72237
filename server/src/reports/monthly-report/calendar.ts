import { DAY } from '../../core/time';

export function monthAfter(month: string, count: number): string {
  const first = new Date(`${month}-01`);
  first.setUTCMonth(first.getUTCMonth() + count);
  return first.toISOString().slice(0, 7);
}

export function daysOf(month: string): string[] {
  const first = Date.parse(`${month}-01`);
  const days = Array.from({ length: 31 }, (_, index) =>
    new Date(first + index * DAY).toISOString(),
  );
  return days.filter((day) => day.startsWith(month)).map((day) => day.slice(0, 10));
}

/** "March 2026". */
export function monthInWords(month: string): string {
  const format = { month: 'long', year: 'numeric', timeZone: 'UTC' } as const;
  return new Date(`${month}-01`).toLocaleDateString('en', format);
}
