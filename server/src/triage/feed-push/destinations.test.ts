import { findingBy } from '../../testing/agent';
import { privateCertificate } from '../../testing/certificates';
import { DESTINATIONS } from '../../testing/feed';
import { useServer } from '../../testing/harness';

const server = useServer();
const [ours, other] = [privateCertificate('DNS:a.example'), privateCertificate('DNS:b.example')];
const SPLUNK = {
  kind: 'splunk_hec',
  address: 'https://127.0.0.1:1',
  token: 'the-token',
  enabled: false,
};
const SYSLOG = { kind: 'syslog_tls', address: '127.0.0.1:1', enabled: false };
const newAdmin = async () => server.owner.in(await server.organization('Clinic'));

test.each([
  [{}, 'kind', 'Choose'],
  [{ ...SPLUNK, token: undefined }, 'token', "collector's token"],
  [{ ...SPLUNK, token: 'Splunk abc' }, 'token', 'token alone'],
  [{ ...SPLUNK, address: 'splunk.example:8088' }, 'address', 'https://'],
  [{ ...SPLUNK, address: 'https://user:secret@splunk.example' }, 'address', 'no password'],
  [{ ...SPLUNK, all_customers: true }, 'all_customers', 'not a provider'],
  [{ ...SYSLOG, address: 'udp://logs.example:514' }, 'address', 'Only TLS'],
  [{ ...SYSLOG, address: 'logs.example:70000' }, 'address', 'a host and a port'],
  [{ ...SYSLOG, token: 'abc' }, 'token', 'only for Splunk'],
  [{ ...SYSLOG, ca_certificate: 'MIIB' }, 'ca_certificate', 'in PEM'],
  [{ ...SYSLOG, ca_certificate: ours.cert.replace(/\n.{64}/, '') }, 'ca_certificate', 'damaged'],
  [
    { ...SYSLOG, client_certificate: ours.cert + ours.key },
    'client_certificate',
    'holds a private key',
  ],
  [{ ...SYSLOG, client_certificate: ours.cert }, 'client_key', 'Give the client'],
  [
    { ...SYSLOG, client_certificate: ours.cert, client_key: other.key },
    'client_key',
    'is not the client',
  ],
])('bad settings %# are refused by name', async (body, field, message) => {
  expect(await (await newAdmin()).refusal('PUT', DESTINATIONS, body)).toMatchObject({
    status: 400,
    field,
    message: expect.stringContaining(message),
  });
});

test.each([
  ['Logs.Example', 'logs.example:6514'],
  [' tls://logs.example:443/ ', 'logs.example:443'],
  ['[2001:db8::1]:601', '[2001:db8::1]:601'],
])('%s is the syslog address %s', async (address, kept) => {
  expect((await (await newAdmin()).put(DESTINATIONS, { ...SYSLOG, address })).address).toBe(kept);
});

test('no secret is answered, audited or stored as it is, and a token does not follow a changed address', async () => {
  const admin = await newAdmin();
  const splunk = await admin.put(DESTINATIONS, SPLUNK);
  const syslog = await admin.put(DESTINATIONS, {
    ...SYSLOG,
    client_certificate: ours.cert,
    client_key: ours.key,
  });
  const everything = JSON.stringify([
    [splunk, syslog, await admin.get(DESTINATIONS), await admin.get('/audit_logs')],
    await server.database.unscoped.selectFrom('feed_destinations').selectAll().execute(),
  ]);
  expect(everything).not.toMatch(/the-token|PRIVATE KEY/);

  const { entity_id } = splunk;
  for (const change of [{ address: 'https://127.0.0.1:2' }, { ca_certificate: other.cert }]) {
    expect(await admin.refusal('PUT', DESTINATIONS, { entity_id, ...change })).toMatchObject({
      field: 'token',
    });
    expect(await admin.put(DESTINATIONS, { entity_id, ...change, token: 'another' })).toMatchObject(
      { entity_id },
    );
  }
});

test('the second of two edits is refused, a pause is no edit, and a removed destination is not found', async () => {
  const admin = await newAdmin();
  const { entity_id, revision } = await admin.put(DESTINATIONS, SPLUNK);
  await admin.put(DESTINATIONS, { entity_id, enabled: false });
  const edits = ['One', 'Other'].map((label) =>
    admin.call('PUT', DESTINATIONS, { entity_id, revision, label }),
  );
  expect((await Promise.all(edits)).map(({ status }) => status).sort()).toEqual([200, 409]);
  await admin.delete(DESTINATIONS, { entity_id });
  for (const [method, path] of [
    ['PUT', ''],
    ['DELETE', ''],
    ['POST', '/test'],
  ])
    expect((await admin.call(method, DESTINATIONS + path, { entity_id })).status).toBe(404);
});

test('an organization has five at most, however many are added at once', async () => {
  const admin = await newAdmin();
  const answers = await Promise.all(
    Array.from({ length: 7 }, () => admin.call('PUT', DESTINATIONS, SYSLOG)),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 409, 409]);
});

test("limited staff see the lag of their own customers' events only", async () => {
  const provider = await server.organization('Provider', 'mssp');
  const [one, other] = [
    await server.customer('One', provider),
    await server.customer('Other', provider),
  ];
  await server.owner.in(provider).put(DESTINATIONS, { ...SYSLOG, all_customers: true });
  for (const { agent, analyst } of [one, other]) {
    await agent.report(findingBy('locker'));
    await analyst.get('/incidents');
  }
  const limited = await server.limitedUser(provider, 'analyst', [one.id]);
  expect(await server.owner.in(provider).get(DESTINATIONS)).toMatchObject([
    { lag: { events_behind: 4 } },
  ]);
  expect(await limited.get(DESTINATIONS)).toMatchObject([{ lag: { events_behind: 2 } }]);
});
