import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { formatRelative } from './time';

/** A process's time zone is fixed when it starts. */
function inZone(TZ: string, expression: string) {
  const script = `const time = require(${JSON.stringify(join(__dirname, 'time.ts'))}); JSON.stringify(${expression})`;
  return JSON.parse(
    execFileSync(process.execPath, ['--require', 'tsx/cjs', '--print', script], {
      env: { TZ },
      encoding: 'utf8',
    }),
  );
}

test.each([
  ['Asia/Kolkata', '2026-06-01', '2026-05-31T18:30:00.000Z', '2026-06-01T18:29:59.999Z'],
  ['Europe/Berlin', '2026-03-29', '2026-03-28T23:00:00.000Z', '2026-03-29T21:59:59.999Z'],
  ['Europe/Berlin', '2026-10-25', '2026-10-24T22:00:00.000Z', '2026-10-25T22:59:59.999Z'],
])('in %s, %s runs from %s to %s', (zone, day, start, end) => {
  const found = inZone(
    zone,
    `[time.dayStart('${day}', 'local'), time.dayEnd('${day}', 'local'), time.dayOf('${start}', 'local')]`,
  );
  expect(found).toEqual([start, end, day]);
});

test.each([
  [-59_000, 'just now'],
  [-5 * 60_000, '5 min ago'],
  [-49 * 3_600_000, '2 days ago'],
  [24 * 3_600_000 - 900, 'in 1 day'],
])('%i ms from now reads "%s"', (offset, text) => {
  expect(formatRelative(new Date(1e12 + offset).toISOString(), 1e12)).toBe(text);
});
