import { whatHappened } from './sentences';

const at = (milliseconds) => new Date(Date.UTC(2026, 0, 1) + milliseconds).toISOString();

/** Its hosts were first hit at these times, and nothing followed. */
const incident = (times) => ({
  program: 'locker',
  account: null,
  first_host: 'files-01',
  host_count: times.length,
  alert_count: times.length,
  hosts: times.map((time) => ({ first_event_at: at(time) })),
  first_event_at: at(times[0]),
  last_event_at: at(times.at(-1)),
});

test.each([
  [[0], 'It lasted less than a second,'],
  [[0, 0], 'reached the last host less than a second later.'],
  [[0, 999], 'reached the last host less than a second later.'],
  [[0, 1000], 'reached the last host 1 s later.'],
  [[0, 20_000, 300_000], 'reached the last host 5 min later.'],
])('hosts hit at %j ms: "%s"', (times, words) => {
  expect(whatHappened(incident(times), 3)).toContain(words);
});
