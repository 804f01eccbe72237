import { CpuBudget } from './cpu-budget';

afterEach(() => jest.restoreAllMocks());

test('it allows a burst, then a fifth of a core, and forgives a long overdraft', () => {
  const clock = { ms: 0, usedMs: 0 };
  jest.spyOn(performance, 'now').mockImplementation(() => clock.ms);
  jest
    .spyOn(process, 'cpuUsage')
    .mockImplementation(() => ({ user: clock.usedMs * 1000, system: 0 }));
  const budget = new CpuBudget();
  function isSpentAfter(ms: number, share: number) {
    clock.ms += ms;
    clock.usedMs += ms * share;
    budget.update();
    return budget.isSpent;
  }
  expect([isSpentAfter(3_600_000, 0), isSpentAfter(1000, 1), isSpentAfter(60_000, 0.19)]).toEqual([
    false,
    false,
    false,
  ]);
  expect([isSpentAfter(2000, 1), isSpentAfter(60_000, 1), isSpentAfter(5100, 0)]).toEqual([
    true,
    true,
    false,
  ]);
});
