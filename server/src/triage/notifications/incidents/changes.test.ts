import { MINUTE, SECOND } from '../../../core/time';
import { progressOf } from './changes';

const channel = { kind: 'mail', digest_minutes: 5, incident_events: ['spreading', 'contained'] };
const FAR = new Date(1e12);

/** Looks at the incident every 5 s, as the timer does, and gives each message with its second. */
function watch(minutes: number, at: (second: number) => { hosts: number; isContained?: boolean }) {
  const messages = [];
  let told;
  for (let second = 0; second <= minutes * 60; second += 5) {
    const { hosts, isContained } = at(second);
    const incident = {
      state: 'new',
      severity: 'high',
      host_count: hosts,
      contained_at: isContained ? FAR : null,
      acknowledge_due_at: FAR,
      contain_due_at: FAR,
    };
    const progress = progressOf(told, incident as never, channel as never, second * SECOND);
    told = progress.told;
    messages.push(...progress.changes.map((change) => ({ ...change, second, hosts })));
  }
  return messages;
}

const outbreak = (seconds: number) => (second: number) => ({
  hosts: Math.min(500, 1 + Math.floor((second / seconds) * 499)),
});

test.each([10, 60, 120])('every host of 500 in %i s is told of within 30 s', (seconds) => {
  const messages = watch(10, outbreak(seconds));
  expect(messages.length).toBeLessThanOrEqual(6);
  for (let second = 0; second <= seconds; second++) {
    const { hosts } = outbreak(seconds)(second);
    expect(messages.find((each) => each.hosts >= hosts).second - second).toBeLessThan(30);
  }
});

test.each([5, 10])('500 hosts in %i minutes are ten messages at most, which add up', (minutes) => {
  const [, ...spread] = watch(minutes + 6, outbreak(minutes * 60));
  expect(spread.length).toBeLessThan(10);
  expect(spread.reduce((sum, { new_host_count }) => sum + new_host_count, 1)).toBe(500);
});

test('a doubling does not wait for the pause, and after a quiet pause neither does one host', () => {
  const hostsAt = (second: number) => (second < 200 ? 100 + second / 5 : second < 1000 ? 300 : 301);
  const late = watch(30, (second) => ({ hosts: hostsAt(second) })).slice(6);
  expect(late).toMatchObject([
    { second: 200, hosts: 300 },
    { second: 1020, hosts: 301 },
  ]);
});

test('containment that comes and goes is paced too, and the last word is true', () => {
  const messages = watch(30, (second) => ({
    hosts: 1,
    isContained: second >= (20 * MINUTE) / SECOND || second % 40 === 0,
  }));
  expect(messages.length).toBeLessThan(20);
  expect(messages.at(-1).type).toBe('contained');
});
