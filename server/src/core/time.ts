export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function after(moment: Date, milliseconds: number): Date {
  return new Date(moment.getTime() + milliseconds);
}

export function isoOrNull(moment: Date | null): string | null {
  return moment?.toISOString() ?? null;
}

const LAST_STORABLE = Date.parse('9999-12-31T23:59:59.999Z');

/** ISO 8601 has years, such as 0000, that PostgreSQL refuses. */
export function storableTime(iso: string): Date {
  return new Date(Math.min(Math.max(Date.parse(iso), 0), LAST_STORABLE));
}

/** Every zone's midnight falls on a quarter of an hour, so the database need not know the zone. */
export const SLOT = 15 * MINUTE;

/** Gives the `YYYY-MM-DD` day on which a moment falls in the zone. */
export function calendarOf(timeZone: string): (moment: number) => string {
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone });
  return (moment) => format.format(moment);
}

/** The first moment of a `YYYY-MM-DD` day, in the zone of `dayOf`. */
export function startOfDay(day: string, dayOf: (moment: number) => string): Date {
  let [before, within] = [Date.parse(day) - DAY, Date.parse(day) + DAY];
  while (within - before > SLOT) {
    const middle = before + Math.floor((within - before) / SLOT / 2) * SLOT;
    if (dayOf(middle) < day) before = middle;
    else within = middle;
  }
  return new Date(within);
}
