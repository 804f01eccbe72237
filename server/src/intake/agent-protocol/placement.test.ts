import { randomUUID } from 'node:crypto';
import { introduction } from '../../testing/agent';
import { Client } from '../../testing/client';
import { useServer } from '../../testing/harness';

const server = useServer();
const ENROLL = '/agent/v1/enroll';
const host = (more: object) => ({ ...introduction(), install_id: randomUUID(), ...more });
const unknown = { status: 400, code: 'customer_unknown', field: 'customer' };
let provider: string, customer: string, key: Client;

beforeEach(async () => {
  provider = await server.organization('Provider', 'mssp');
  customer = await server.organization('Café Nord', 'client', provider);
  key = await server.key(provider, 'enroll');
});

const hosts = () => server.owner.in(provider).get('/agents?scope=managed');

test("a provider's key enrols in the customer that is named, and adds tags", async () => {
  const body = host({ customer: ' CAFE\u0301  nord ', tags: ['Web'] });
  const { agent_id, organization_id } = await key.post(ENROLL, body);
  expect(organization_id).toBe(customer);
  await server.owner.in(customer).put('/agents', { entity_id: agent_id, add_tags: ['own'] });
  await key.post(ENROLL, { ...body, customer: customer.toUpperCase(), tags: ['db'] });
  const tags = Array.from({ length: 18 }, (_, n) => `tag ${n}`);
  expect(await key.refusal('POST', ENROLL, { ...body, tags })).toMatchObject({
    code: 'too_many_tags',
  });

  expect(await hosts()).toMatchObject([{ entity_id: agent_id, tags: ['db', 'own', 'web'] }]);
  expect(await server.auditTrail(agent_id)).toMatchObject([
    { action: 'agent.enrolled', organization_id: customer, after: { tags: ['web'] } },
    { action: 'agent.updated' },
    { action: 'agent.enrolled', after: { again: true } },
  ]);
});

test('a customer that is unknown, foreign or ambiguous is refused, and no host is added', async () => {
  const rival = await server.organization('Rival', 'mssp');
  const foreign = await server.organization('Foreign', 'client', rival);
  const twin = await server.organization('café nord', 'client', provider);
  const customerKey = await server.key(customer, 'enroll');
  for (const path of [ENROLL, '/agent/v1/placement']) {
    const refusal = (client: Client, name: string) =>
      client.refusal('POST', path, host({ customer: name }));
    for (const name of ['Nobody', 'Foreign', foreign, rival, '%'])
      expect(await refusal(key, name)).toMatchObject(unknown);
    for (const name of [twin, provider])
      expect(await refusal(customerKey, name)).toMatchObject(unknown);
    expect(await refusal(key, 'Café Nord')).toMatchObject({
      code: 'customer_ambiguous',
      message: expect.stringContaining(twin),
    });
  }
  expect(await hosts()).toEqual([]);
});

test('an agent outlasts the key and the provider that enrolled it, which enrol no more', async () => {
  const keys = `/organization/${provider}/api_keys`;
  const admin = server.owner.in(provider);
  const parent = await admin.post(keys, { label: 'Parent' });
  const child = new Client(server, (await admin.post(keys, { parentId: parent.entity_id })).secret);
  const { credential } = await child.post(ENROLL, host({ customer }));

  await admin.post(keys, { entity_id: parent.entity_id, status: 'inactive' });
  expect(await child.refusal('POST', ENROLL, host({ customer }))).toMatchObject({ status: 401 });
  await server.owner.put('/organization', { entity_id: customer, managed_by: null });
  expect(await key.refusal('POST', ENROLL, host({ customer }))).toMatchObject(unknown);
  expect(await new Client(server, credential).post('/agent/v1/check')).toBeNull();
});

test("a key from before the upgrade still enrols its own hosts, and no customer's", async () => {
  await server.database.unscoped
    .updateTable('api_keys')
    .set({ enrolls_customers: false })
    .where('organization_id', '=', provider)
    .execute();
  for (const path of [ENROLL, '/agent/v1/placement']) {
    for (const name of [customer, 'Nobody'])
      expect(await key.refusal('POST', path, host({ customer: name }))).toMatchObject({
        code: 'key_too_old',
      });
    expect(await key.post(path, host({}))).toMatchObject({ organization_id: provider });
  }
});
