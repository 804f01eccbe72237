import { Recent } from './recent';

test('forgets by age', () => {
  const recent = new Recent(1000, 10);
  recent.set('a', { at: 0 });
  expect(recent.get('a', 1000)).toEqual({ at: 0 });
  expect(recent.get('a', 1001)).toBeUndefined();
  expect(recent.values(1001)).toEqual([]);
});

test('never outgrows its limit, and keeps what was set last', () => {
  const recent = new Recent(1000, 100);
  for (let n = 0; n < 5000; n++) {
    recent.set(`key ${n}`, { at: 0 });
    recent.set('busy', { at: 0 });
    expect(recent.size).toBeLessThanOrEqual(100);
  }
  expect(['key 0', 'key 4999', 'busy'].map((key) => Boolean(recent.get(key, 0)))).toEqual([
    false,
    true,
    true,
  ]);
});
