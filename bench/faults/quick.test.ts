/** The short form of `npm run bench:faults`: each fault that needs no root and little time, once or twice. */
import { programs } from '../../tooling/find-postgres.mjs';
import { Rig, type PostgresStorage } from '../rig/rig';
import { killAgent } from './agent-kills';
import { killServer, restartPostgres } from './crashes';
import { hangServices } from './hangs';
import { audit } from './ledger';
import { Scenario } from './scenario';

const SOUND = { lost: 0, extra: 0, problems: [] };
const QUICK_START = {
  NODE_OPTIONS: `--require "${require.resolve('../../tooling/quick-start.cjs')}"`,
};
const rig = new Rig();

jest.setTimeout(900_000);
afterAll(() => rig.close());

test('the embedded engine keeps what it acknowledged through kill -9', async () => {
  const scenario = await Scenario.on(rig, rig.embedded(), QUICK_START);
  expect(await killServer(scenario, 1)).toMatchObject(SOUND);
  await scenario.server.stop('SIGKILL');
});

(programs ? describe : describe.skip)('on PostgreSQL', () => {
  let scenario: Scenario<PostgresStorage>;
  beforeAll(async () => {
    scenario = await Scenario.on(rig, await rig.postgres(programs));
  });

  test('the count notices a lost finding, and one too many', async () => {
    const load = await scenario.steadyLoad();
    await load.stop();
    const [, ...others] = load.acknowledged;
    expect(await audit(load.customer.api, new Set([...others, 'a', 'b']))).toMatchObject({
      lost: 2,
      extra: 1,
    });
  });

  test('nothing is lost or doubled when the server is killed', async () => {
    expect(await killServer(scenario, 1)).toMatchObject(SOUND);
  });

  test('nor when the database restarts, during which the answer is 503', async () => {
    expect(await restartPostgres(scenario, 2)).toMatchObject(SOUND);
  });

  test('nor when the agent is killed in mid-send', async () => {
    expect(await killAgent(scenario, 2)).toMatchObject(SOUND);
  });

  test('nor while Slack, SMTP and Pusher hang', async () => {
    await scenario.server.stop();
    expect(await hangServices(rig, scenario.storage, 1)).toMatchObject(SOUND);
  });
});
