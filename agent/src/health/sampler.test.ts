import { ratesBetween } from './sampler';

const earlier = { at: 1000, agentBusyMs: 50, hostBusyMs: 400, hostTotalMs: 9000, events: 7 };

test('rates are in percent of one core, percent of all cores, and events a second', () => {
  const later = { at: 3000, agentBusyMs: 550, hostBusyMs: 3400, hostTotalMs: 13_000, events: 12 };
  expect(ratesBetween(earlier, later)).toEqual({ agent_cpu: 25, host_cpu: 75, event_rate: 2.5 });
});

test('a counter that stood still or went back, as when a core is unplugged, gives no figure', () => {
  expect(ratesBetween(earlier, { ...earlier, at: 2000, hostBusyMs: 200 }).host_cpu).toBeNull();
});
