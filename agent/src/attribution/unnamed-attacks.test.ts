import type { Detection, Evidence } from '@redoubt/detection';
import { UnnamedAttacks } from './unnamed-attacks';

const alert = (attack_id: string) =>
  ({
    attack_id,
    level: 'alert',
    folder: 'C:\\a',
    process: { attribution: 'unknown' },
  }) as Detection;
const writer = (name: string, folder = 'C:\\a') =>
  ({ folder, process: { name, attribution: 'probable' } }) as Evidence;

let attacks: UnnamedAttacks;
beforeEach(() => {
  jest.useFakeTimers();
  attacks = new UnnamedAttacks(({ name }) => name === 'allowed');
});
afterEach(() => jest.useRealTimers());

test("an alert waits for its writer, whose name the attack's later findings keep", () => {
  expect(attacks.due([alert('one')])).toEqual([]);
  attacks.note(writer('script'));
  const named = { attack_id: 'one', process: { name: 'script' } };
  expect(attacks.due([alert('one')])).toMatchObject([named, named]);
  expect(attacks.due([alert('two')], false)).toEqual([alert('two')]);
});

test("it goes out unnamed in the end, and never under an allowed program's or another folder's name", () => {
  attacks.due([alert('one')]);
  attacks.note(writer('allowed'));
  attacks.note(writer('elsewhere', 'C:\\b'));
  expect(attacks.hasWaiting).toBe(true);
  jest.advanceTimersByTime(1500);
  expect(attacks.due([])).toEqual([alert('one')]);
  expect(attacks.hasWaiting).toBe(false);
});
