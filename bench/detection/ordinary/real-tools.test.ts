/** One real tool of each kind that similar products have taken for ransomware. */
import type { User } from '../host';
import { Lab } from '../lab';
import { canNameWriters, missingTools } from '../tools';
import { work } from '../trials';
import { ORDINARY } from './index';

let lab: Lab;
beforeAll(async () => (lab = await Lab.open(200)));
afterAll(() => lab.close());

const USERS: User[] = canNameWriters() ? ['root', 'unprivileged'] : ['unprivileged'];

for (const name of [
  'KeePassXC: saving six vaults',
  'recordings to raw AAC, AC-3, MP2 and WMA',
  'rclone, after files were renamed at the source',
  'git-crypt: lock and unlock',
]) {
  const workload = ORDINARY.find((each) => each.name === name)!;
  const canRun = process.env.CI || missingTools(workload.needs).length === 0;
  (canRun ? test : test.skip)(
    `${name} raises no alert`,
    async () => {
      const findings = await Promise.all(USERS.map((user) => work(lab, user, workload)));
      expect(findings.flat().filter(({ level }) => level === 'alert')).toEqual([]);
    },
    900_000,
  );
}
