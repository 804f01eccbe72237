/** Wine reuses an id only after hundreds of others, so these processes are made up. */
import { statusOf } from './status';

const mockProcesses = new Map([
  [100, { started: 20n, parent: 4 }],
  [104, { started: 30n, parent: 100 }],
  [108, { started: 10n, parent: 100 }],
  [112, { started: 10n, parent: 200 }],
]);

jest.mock('./threads', () => ({ areAllThreadsSuspended: () => false }));
jest.mock('./process-handle', () => ({
  ACCESS: {},
  readProcess: (pid: number, read: (handle: number) => unknown) =>
    mockProcesses.has(pid) ? read(pid) : undefined,
  timesOf: (pid: number) => mockProcesses.get(pid),
  informationOf: (pid: number) =>
    Buffer.from(new BigUint64Array(6).fill(BigInt(mockProcesses.get(pid)!.parent), 5).buffer),
  imagePathOf: () => 'a.exe',
  hasEnded: () => false,
}));

test("a younger process that has an ended parent's id is not the parent", () => {
  expect([104, 108, 112].map((pid) => statusOf(pid)?.parent)).toEqual([100, 0, 0]);
});
