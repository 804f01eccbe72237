import { MINUTE, SECOND } from '../../../core/time';
import { eventually } from '../../../testing/eventually';
import { typesOf, useFollowers } from '../../../testing/followers';
import { hit, TARGETS } from '../../../testing/incidents';
import { newAddress, useSignInServer } from '../../../testing/sign-in';
import { CHANNELS } from '../../../testing/triage';

const server = useSignInServer();
const hooks = useFollowers(server);
const { follower, attack, pass, taken } = hooks;
const told = async (name = 'desk') => typesOf(await taken(name));
const host = (name: string) => server.agent(hooks.customer.id, name);
const CLOSE = { verdict: 'true_positive' };

async function tick(path: string, done = true) {
  const { analyst } = hooks.customer;
  const agent_ids = (await analyst.get(path)).hosts.map(({ agent_id }) => agent_id);
  await analyst.post(`${path}/checklist`, { agent_ids, step: 'contained', done });
}

test('a channel hears of an incident from its opening to its closing, each thing once, and of no alert', async () => {
  const { analyst, id } = hooks.customer;
  await follower('desk');
  await hooks.webhook({ url: hooks.urlOf('alerts') });
  const path = await attack();
  const [opened] = await taken('desk');
  expect(opened).toEqual({
    type: 'incident.opened',
    timestamp: server.now.toISOString(),
    data: {
      incident: (await analyst.get('/incidents'))[0],
      organization: { entity_id: id, name: 'Clinic' },
      subject: 'Clinic: Incident #1 is open, high: locker on files-01',
      url: `${server.url}${path}?org=${id}`,
    },
  });

  for (const name of ['h1', 'h2']) await attack({}, {}, await host(name));
  await pass(19 * SECOND);
  expect(await told()).toEqual([]);
  await pass(SECOND);
  expect(await taken('desk')).toMatchObject([
    { type: 'incident.spreading', data: { new_host_count: 2, incident: { host_count: 3 } } },
  ]);

  await Promise.all([1, 2].map(() => analyst.post(`${path}/acknowledge`)));
  expect(await taken('desk')).toMatchObject([
    { type: 'incident.acknowledged', data: { acknowledged_by: 'Test User' } },
  ]);
  await tick(path);
  expect(await told()).toEqual(['contained']);
  await tick(path, false);
  await pass(20 * SECOND);
  expect(await told()).toEqual(['uncontained']);
  await analyst.post(`${path}/close`, CLOSE);
  await pass(600 * MINUTE);
  expect(await taken('desk')).toMatchObject([
    { type: 'incident.closed', data: { incident: { state: 'closed', ...CLOSE } } },
  ]);
  const others = await taken('alerts');
  expect([others[0].type, others.filter(({ data }) => data.incident)]).toEqual(['alert', []]);
});

test('dismissing its last alert closes it for the channel too, and undoing that opens it again', async () => {
  const { analyst } = hooks.customer;
  await follower('desk');
  await attack();
  const [{ entity_id }] = await analyst.get('/alerts');
  await analyst.post('/alerts/dismiss', { entity_id });
  await analyst.get('/incidents');
  await analyst.post('/alerts/reopen', { entity_id });
  await analyst.get('/incidents');
  expect(await told()).toEqual(['opened', 'closed', 'reopened']);
});

test('a channel takes up an incident when that reaches its severity, and gets only what it chose', async () => {
  await follower('critical', { min_severity: 'critical' });
  await follower('wiper', { variants: ['wiper'] });
  await follower('desk', { incident_events: ['opened'] });
  await follower('ends', { incident_events: ['closed'] });
  const path = await attack();
  expect(await told('critical')).toEqual([]);
  await attack({ severity: 'critical' });
  await hooks.customer.analyst.post(`${path}/close`, CLOSE);
  expect(await told('critical')).toEqual(['opened', 'closed']);
  expect(await told('desk')).toEqual(['opened', 'raised']);
  expect(await told('ends')).toEqual(['closed']);
  expect(await told('wiper')).toEqual([]);
});

test('a new channel is not told of an old incident because someone works on it, only if it gets worse', async () => {
  const { analyst } = hooks.customer;
  const worked = await attack({}, { name: 'a' });
  const other = await host('h1');
  await attack({}, { name: 'b' }, other);
  await pass(60 * MINUTE);
  await follower('desk', { incident_events: ['opened', 'acknowledged', 'closed'] });
  await analyst.post(`${worked}/acknowledge`);
  await analyst.post(`${worked}/close`, CLOSE);
  expect(await told()).toEqual([]);
  await attack({}, { name: 'c' }, other);
  expect(await taken('desk')).toMatchObject([
    { type: 'incident.opened', data: { incident: { number: 2 } } },
  ]);
});

test('each missed target is told once, also when the target has been shortened', async () => {
  await follower(
    'desk',
    { incident_events: ['target_missed'], all_customers: true },
    hooks.provider,
  );
  const path = await attack();
  await pass(4 * MINUTE);
  await server.owner.in(hooks.provider).put('/incidents/targets', { targets: TARGETS });
  await pass(0);
  expect(await told()).toEqual([]);
  await pass(MINUTE);
  await pass(MINUTE);
  expect(await taken('desk')).toMatchObject([{ data: { target: 'acknowledge' } }]);
  await hooks.customer.analyst.post(`${path}/acknowledge`);
  await pass(14 * MINUTE);
  expect(await taken('desk')).toMatchObject([
    { data: { target: 'contain', subject: expect.stringContaining('was not contained in time') } },
  ]);
});

test('an incident that is merged into another ends, and its ticket goes with it', async () => {
  const { analyst } = hooks.customer;
  await follower('desk', { incident_events: ['closed'] });
  const kept = await attack({}, { name: 'a' });
  const merged = await attack({}, { name: 'b' }, await host('h1'));
  const { entity_id, ticket_url } = await analyst.put(merged, {
    ticket_url: 'https://t.example/2',
  });
  expect(await analyst.post(`${kept}/merge`, { incident_ids: [entity_id] })).toMatchObject({
    ticket_url,
  });
  await pass(0);
  expect(await taken('desk')).toMatchObject([
    {
      type: 'incident.merged',
      data: { incident: { entity_id, state: 'closed' }, merged_into: { number: 1 } },
    },
  ]);
});

test('a flood of incidents at a failing receiver is retried ten at a time, and none is lost', async () => {
  await follower('desk');
  const hosts = [];
  for (let n = 0; n < 14; n++) hosts.push(await host(`h${n}`));
  hooks.statuses = Array(1000).fill(503);
  for (const [n, each] of hosts.entries()) await each.report(hit(server, 0, { name: `p${n}` }));
  await hooks.customer.analyst.get('/incidents/count');
  const count = async (status: string) =>
    (await hooks.log()).filter((each) => each.status === status).length;
  await eventually(async () =>
    expect([await count('queued'), (await count('retrying')) >= 10]).toEqual([0, true]),
  );
  expect(await count('waiting')).toBeGreaterThan(0);
  hooks.statuses = [];
  const numbers = (await taken('desk')).map(({ data }) => data.incident.number);
  expect([new Set(numbers).size, await count('sent')]).toEqual([14, 14]);
});

test('a channel that was paused hears, once resumed, what became of its incidents', async () => {
  const { entity_id } = await follower('desk', { all_customers: true }, hooks.provider);
  const path = await attack();
  expect(await told()).toEqual(['opened']);
  await hooks.add({ entity_id, enabled: false }, hooks.provider);
  await hooks.customer.analyst.post(`${path}/close`, CLOSE);
  await pass(60 * MINUTE);
  expect(await told()).toEqual([]);
  await hooks.add({ entity_id, enabled: true }, hooks.provider);
  await pass(0);
  expect(await told()).toEqual(['closed']);
});

test('a removed channel is told nothing more, and nothing stays due for it', async () => {
  const { entity_id } = await follower('desk');
  await attack();
  await hooks.settled();
  await server.owner.in(hooks.customer.id).delete(CHANNELS, { entity_id });
  await pass(60 * MINUTE);
  expect(await told()).toEqual(['opened']);
  const followers = server.database.unscoped.selectFrom('incident_followers').select('check_at');
  expect(await followers.where('channel_id', '=', entity_id).execute()).toEqual([
    { check_at: null },
  ]);
});

test('one incident is one mail thread, which a ticketing system does not take for an automatic reply', async () => {
  const address = newAddress();
  await hooks.add({ kind: 'mail', addresses: [address], follows: 'incidents' });
  const path = await attack({}, {}, await host('<b>a</b>\r\nBcc: a@example.com'));
  await attack({ severity: 'critical' }, {}, await host('h1'));
  await pass(20 * SECOND);
  await hooks.customer.analyst.post(`${path}/close`, CLOSE);
  await hooks.settled();
  await attack({}, { name: 'other' });
  await hooks.settled();

  const mails = server.inbox.mails.filter(({ to }) => to === address);
  const header = ({ raw }, name: string) =>
    new RegExp(`^${name}: (.*)$`, 'im').exec(raw.replace(/\r\n(?=[ \t])/g, ''))?.[1].trim();
  const other = mails.pop();
  expect(mails.map(({ text }) => text.split('\n')[0])).toEqual([
    'Incident #1 has been opened. Its severity is high.',
    'Incident #1 is now critical.',
    'Incident #1 has spread to 1 more host, 2 hosts in all.',
    'Incident #1 has been closed by Test User, with the verdict "True positive".',
  ]);
  const ids = mails.map((mail) => header(mail, 'Message-ID'));
  expect(new Set(ids).size).toBe(4);
  for (const [n, mail] of mails.entries()) {
    expect(mail.subject).toBe(
      'Clinic: Incident #1, ransomware first reported on <b>a</b> Bcc: a@example.com',
    );
    expect(header(mail, 'References')?.split(/\s+/) ?? []).toEqual(ids.slice(0, n));
    expect(header(mail, 'In-Reply-To')).toBe(ids[n - 1]);
    expect([header(mail, 'Auto-Submitted'), header(mail, 'Bcc')]).toEqual([undefined, undefined]);
    expect(mail.html).not.toContain('<b>');
  }
  expect([other.subject, header(other, 'References')]).toEqual([
    'Clinic: Incident #2, ransomware first reported on files-01',
    undefined,
  ]);
});

test('a write key links a ticket, which acknowledges nothing, and works the incident to its end', async () => {
  await follower('desk');
  const path = await attack();
  const key = await server.key(hooks.customer.id, 'write');
  const ticket_url = 'https://tickets.example.com/browse/SEC-1';
  for (const given of [ticket_url, ` ${ticket_url}\n`])
    expect(await key.put(path, { ticket_url: given })).toMatchObject({ state: 'new', ticket_url });
  for (const wrong of ['javascript:alert(1)', 'SEC-1'])
    await expect(key.put(path, { ticket_url: wrong })).rejects.toThrow(/starts with https/);
  await key.post(`${path}/acknowledge`);
  await key.post(`${path}/notes`, { note: 'From the ticket' });
  await key.post(`${path}/close`, CLOSE);
  expect((await taken('desk')).at(-1).data.incident).toMatchObject({ state: 'closed', ticket_url });
  expect(await key.put(path, { ticket_url: null })).toMatchObject({ ticket_url: null });
  const { history } = await hooks.customer.analyst.get(path);
  expect(history.filter(({ kind }) => kind === 'ticket_linked')).toHaveLength(2);
});
