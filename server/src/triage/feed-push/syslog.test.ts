import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createPlainServer, type AddressInfo } from 'node:net';
import { createServer, type TLSSocket } from 'node:tls';
import { findingBy } from '../../testing/agent';
import { privateCertificate } from '../../testing/certificates';
import { destinationBecomes, DESTINATIONS, readAll } from '../../testing/feed';
import { useServer } from '../../testing/harness';
import { listenOnLoopback } from '../../testing/ports';
import { syslogReceiver } from '../../testing/syslog-receiver';

const server = useServer({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' });
const cleanups: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));

async function testOf(settings: object) {
  const admin = server.owner.in(await server.organization('Clinic'));
  const { entity_id } = await admin.put(DESTINATIONS, { kind: 'syslog_tls', ...settings });
  return admin.post(`${DESTINATIONS}/test`, { entity_id });
}
const failed = (part: string) => ({ delivered: false, detail: expect.stringContaining(part) });

test("syslog-ng gets one message for each event, whatever an endpoint's text holds", async () => {
  const client = privateCertificate('DNS:console.example');
  const receiver = await syslogReceiver(client.authorityFile);
  cleanups.push(receiver.kill);
  await receiver.start();
  const { id, agent, analyst } = await server.customer();
  const name = 'a"\n31 <13>1 - forged - - - - é\u001b[2J\u009b\u202e';
  const long = '\u0001😀'.repeat(1300);
  await agent.report(
    findingBy(name),
    findingBy('long', {
      folder: long,
      process: { attribution: 'certain', pid: 7, path: long, command_line: long, parents: [] },
    }),
  );
  await analyst.get('/incidents');
  await server.owner.in(id).put(DESTINATIONS, {
    ...receiver.settings,
    client_certificate: client.cert,
    client_key: client.key,
    from_start: true,
  });
  await destinationBecomes(analyst, { lag: { events_behind: 0 } });

  const messages = receiver.messages();
  expect(messages.map(({ type, event }) => [type, event.metadata.uid])).toEqual(
    (await readAll(analyst)).map(({ type, id }) => [type, id]),
  );
  expect(messages[0]).toMatchObject({
    priority: 'local0.err',
    program: 'redoubt',
    event: { unmapped: { process: { name } } },
  });
  expect(messages[0].json).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(messages[1].event).toMatchObject({
    device: { hostname: 'files-01' },
    unmapped: { shortened: true },
  });

  expect(await testOf(receiver.settings)).toEqual(failed('client certificate'));
  expect(await testOf({ address: receiver.settings.address })).toEqual(failed('unknown authority'));
});

test('a receiver that reads everything and dies before it could write has not got it', async () => {
  const certificate = privateCertificate('IP:127.0.0.1');
  const sockets: TLSSocket[] = [];
  const dying = createServer(certificate, (socket) => {
    sockets.push(socket.on('error', () => undefined).resume());
    socket.on('close', () => sockets.forEach((each) => each.destroy()));
  });
  cleanups.push(() => dying.close());
  const address = `127.0.0.1:${await listenOnLoopback(dying)}`;
  const ca_certificate = readFileSync(certificate.authorityFile, 'utf8');
  expect(await testOf({ address, ca_certificate })).toEqual(
    failed('too early to confirm delivery'),
  );
});

test('a private address that is not allowed is never connected to', async () => {
  let connections = 0;
  const forbidden = createPlainServer((socket) => void (connections++, socket.destroy()));
  cleanups.push(() => forbidden.close());
  await once(forbidden.listen(0, '127.0.0.2'), 'listening');
  const { port } = forbidden.address() as AddressInfo;
  for (const host of ['127.0.0.2', '2130706434', '[::ffff:127.0.0.2]'])
    expect(await testOf({ address: `${host}:${port}` })).toEqual(failed('is a private address'));
  expect(connections).toBe(0);
});
