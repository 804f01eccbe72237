/** Two real server processes, one database and the real syslog-ng. */
import { enrollAgent, findingBy } from '../../testing/agent';
import { Client } from '../../testing/client';
import { redoubt } from '../../testing/command';
import { eventually } from '../../testing/eventually';
import { destinationBecomes, DESTINATIONS, readAll } from '../../testing/feed';
import { TestServer } from '../../testing/harness';
import { syslogReceiver } from '../../testing/syslog-receiver';

const [HOSTS, PROGRAMS] = [20, 500];

const cleanups: (() => unknown)[] = [];
afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())));

async function prepare() {
  const server = new TestServer();
  await server.start();
  try {
    const id = await server.organization('Clinic');
    return {
      storage: server.storage,
      token: (await server.key(id, 'enroll', 'read', 'manage')).token,
    };
  } finally {
    await server.stop();
  }
}

test('syslog-ng gets all of 10,000 events, in order, across a kill of the pushing server and an outage', async () => {
  const { storage, token } = await prepare();
  const settings = { ...storage, REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' };
  const servers = await Promise.all(
    ['one', 'other'].map(async (name) => {
      const process = redoubt({ ...settings, REDOUBT_PUBLIC_URL: `https://${name}.example` });
      return {
        ...process,
        name: `${name}.example`,
        key: new Client(await process.listening(), token),
      };
    }),
  );
  const receiver = await syslogReceiver();
  cleanups.push(receiver.kill);
  await receiver.start();
  const { entity_id } = await servers[0].key.put(DESTINATIONS, {
    ...receiver.settings,
    enabled: false,
  });

  let hosts = 0;
  /** Drills, whose alerts join no incident. So each finding makes exactly one event. */
  async function report(count: number, through: typeof servers) {
    const findings = Array.from({ length: PROGRAMS }, (_, n) =>
      findingBy(`program-${n}`, { drill: true }),
    );
    await Promise.all(
      through.map(async ({ key }) => {
        for (let sent = 0; sent < count / through.length; sent++)
          await (await enrollAgent(key, `host-${++hosts}`)).report(...findings);
      }),
    );
  }

  // The server that is pushing is killed before it can record what it has sent.
  await report(10, servers);
  await servers[1].key.put(DESTINATIONS, { entity_id, enabled: true });
  const pusher = await eventually(() => {
    const found = servers.find(({ name }) => receiver.hasReceived(name));
    expect(found).toBeDefined();
    return found;
  });
  await pusher.stop('SIGKILL');
  const survivor = servers.find((each) => each !== pusher);
  expect(receiver.hasReceived(survivor.name)).toBe(false);
  await report(8, [survivor]);

  // The other takes over. The receiver stops reading in the middle of that, and dies with data in its socket.
  await eventually(() => expect(receiver.hasReceived(survivor.name)).toBe(true));
  receiver.freeze();
  await report(2, [survivor]);
  await receiver.kill();
  const { lag } = await destinationBecomes(survivor.key, { last_error: expect.any(String) });
  expect(lag.events_behind).toBeGreaterThanOrEqual(2 * PROGRAMS);
  await receiver.start();
  await destinationBecomes(survivor.key, { lag: { events_behind: 0 }, last_error: null });

  const feed = await readAll(survivor.key);
  expect(feed).toHaveLength(HOSTS * PROGRAMS);
  const messages = receiver
    .messages()
    .map(({ event }) => `${event.metadata.uid} ${event.finding_info.uid}`);
  expect(messages.length).toBeGreaterThan(feed.length);
  expect([...new Set(messages)]).toEqual(feed.map(({ id, data }) => `${id} ${data.id}`));
}, 900_000);
