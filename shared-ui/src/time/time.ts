import type { Preferences } from '../preferences';

type Zone = Preferences['timeZone'];

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ['year', 365 * 86_400_000],
  ['month', 30 * 86_400_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
];

/** Made when first needed, since the first use of `Intl` in a tab is slow. */
let relative: Intl.RelativeTimeFormat | undefined;

export function formatRelative(moment: string, now: number): string {
  const ahead = Date.parse(moment) - now;
  // Rounded to minutes first, so that what expires in 24 hours does not read "in 23 hr.".
  const rounded = Math.abs(ahead) < 60_000 ? 0 : Math.round(ahead / 60_000) * 60_000;
  const [unit, length] = UNITS.find(([, each]) => Math.abs(rounded) >= each) ?? [];
  if (!unit || !length) return 'just now';
  relative ??= new Intl.RelativeTimeFormat('en', { style: 'short' });
  return relative.format(Math.trunc(rounded / length), unit).replace('.', '');
}

const EXACT: Intl.DateTimeFormatOptions = {
  year: 'numeric',
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
  timeZoneName: 'short',
};

/** Each is made when first needed, since that takes milliseconds. */
const exact: Partial<Record<Zone, Intl.DateTimeFormat>> = {};

export function formatExact(moment: string, zone: Zone): string {
  exact[zone] ??= new Intl.DateTimeFormat('en-GB', {
    ...EXACT,
    timeZone: zone === 'utc' ? 'UTC' : undefined,
  });
  return exact[zone].format(new Date(moment));
}

/** Counts in calendar days, not hours, because a day on which the clocks change has 23 or 25. */
function midnight(day: string, zone: Zone, daysLater: number): number {
  const [year = NaN, month = NaN, date = NaN] = day.split('-').map(Number);
  const parts = [year, month - 1, date + daysLater] as const;
  return zone === 'utc' ? Date.UTC(...parts) : new Date(...parts).getTime();
}

/** What is not a day is passed on as it is, for the server to refuse by name. */
function toIso(time: number, day: string): string {
  return /^\d{4}-\d\d-\d\d$/.test(day) ? new Date(time).toISOString() : day;
}

/** The first moment of a `YYYY-MM-DD` day in the chosen zone. */
export function dayStart(day: string, zone: Zone): string {
  return toIso(midnight(day, zone, 0), day);
}

/** The last millisecond of that day. */
export function dayEnd(day: string, zone: Zone): string {
  return toIso(midnight(day, zone, 1) - 1, day);
}

/** The `YYYY-MM-DD` day on which a moment falls in the chosen zone. */
export function dayOf(moment: string, zone: Zone): string {
  const date = new Date(moment);
  const offset = zone === 'utc' ? 0 : date.getTimezoneOffset() * 60_000;
  return new Date(date.getTime() - offset).toISOString().slice(0, 10);
}

/** In its largest unit: "45 s", "12 min", "3.5 h". */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  const [length, unit] = seconds < 172_800 ? [3600, 'h'] : [86_400, 'days'];
  return `${Number((seconds / length).toFixed(1))} ${unit}`;
}
