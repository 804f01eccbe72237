import { DAY, HOUR, MINUTE } from '../../core/time';
import { TestServer } from '../../testing/harness';
import { hit } from '../../testing/incidents';
import { startInbox, type Inbox } from '../../testing/outside/inbox';
import { monthAfter, monthInWords } from './calendar';
import { mailMonthlyReports } from './mailing';

const MAILING = '/reports/monthly/mailing';

const server = new TestServer();
let inbox: Inbox;
let provider: string;

beforeAll(async () => {
  inbox = await startInbox();
  await server.start(inbox.settings);
});
afterAll(async () => {
  await server.stop();
  await inbox.stop();
});
beforeEach(async () => {
  inbox.mails.length = 0;
  provider = await server.organization('Provider', 'mssp');
});
afterEach(() => choose({ report_recipients: 'nobody' }));

const thisMonth = () => server.now.toISOString().slice(0, 7);
const choose = (settings: object) =>
  server.owner.in(provider).put('/settings', { layer: 'provider', settings });

async function customer(name: string, email: string) {
  const made = await server.customer(name, provider);
  await server.owner.put('/organization', { entity_id: made.id, email });
  return made;
}

/** Answers with all who have had a mail so far. */
async function runAt(time: number) {
  server.now = new Date(time);
  await Promise.all([1, 2].map(() => mailMonthlyReports(server.running.services)));
  await server.signInOwner();
  return inbox.mails.map(({ to }) => to).sort();
}

test('each customer is mailed its own report, once, when the month has ended in its zone', async () => {
  const clinic = await customer('Clinic <b>', 'it@clinic.example');
  const bakery = await customer('Bakery', 'it@bakery.example');
  await clinic.agent.report(hit(server, 0));
  await choose({ report_recipients: 'contact' });
  const settings = { report_time_zone: 'America/Chicago' };
  await server.owner.in(bakery.id).put('/settings', { settings });
  await server.owner.in(provider).put('/organization/brand', { product_name: 'Northwatch' });
  const month = thisMonth();
  const end = Date.parse(`${monthAfter(month, 1)}-01`);

  expect(await runAt(end - 1)).toEqual([]);
  expect(await runAt(end)).toEqual(['it@clinic.example']);
  expect(await runAt(end + DAY)).toEqual(['it@bakery.example', 'it@clinic.example']);

  const { subject, text, html, raw } = await inbox.next('it@clinic.example');
  expect(subject).toBe(`Clinic <b>: Security report, ${monthInWords(month)}`);
  expect(text).toContain('- Incidents: 1 (0 confirmed, 1 still open)');
  expect(text).toContain(`/report?org=${clinic.id}&month=${month}`);
  expect(html).not.toContain('<b>');
  expect(raw).toMatch(/^From: Northwatch/m);
  expect(raw + text).not.toMatch(/Redoubt|Bakery/);
  expect((await inbox.next('it@bakery.example')).text).toContain('- Incidents: 0');
});

test('turning it on in mid-month sends no old report', async () => {
  await customer('Clinic', 'it@clinic.example');
  const start = Date.parse(`${monthAfter(thisMonth(), 1)}-01`);
  await runAt(start + 7 * DAY);
  await choose({ report_recipients: 'contact' });
  expect(await runAt(start + 7 * DAY)).toEqual([]);
});

test('a refusal for now is retried for that address alone, and one for good shows in the overview until it is mended', async () => {
  const { id } = await customer('Clinic', 'typo@clinic.example');
  const admin = await server.user({ [id]: 'admin' });
  await server.database.unscoped
    .updateTable('users')
    .set({ email_verified: true })
    .where('id', '=', admin.id)
    .execute();
  await choose({ report_recipients: 'contact_and_admins' });
  inbox.refuseAlways('typo@clinic.example');
  inbox.refuseOnce(admin.email);
  const month = thisMonth();
  const end = Date.parse(`${monthAfter(month, 1)}-01`);
  const unsent = async () =>
    (await server.owner.get('/overview'))
      .find((row) => row.organization_id === id)
      .tasks.filter((task) => task.kind === 'unsent_report');

  expect(await runAt(end)).toEqual([]);
  expect(await runAt(end + 5 * MINUTE)).toEqual([admin.email]);
  expect(await runAt(end + HOUR)).toEqual([admin.email]);
  expect(await unsent()).toMatchObject([
    { reason: expect.stringContaining('refused typo@clinic.example for good') },
  ]);

  await server.owner.put('/organization', { entity_id: id, email: 'it@clinic.example' });
  const owner = server.owner.in(id);
  await Promise.all([owner.post(MAILING, { month }), owner.post(MAILING, { month })]);
  expect(await owner.get(`${MAILING}?month=${month}`)).toMatchObject({
    status: 'sent',
    sent_to: [admin.email, 'it@clinic.example'],
  });
  expect(inbox.mails.map(({ to }) => to)).toEqual([admin.email, 'it@clinic.example']);
  expect(await unsent()).toEqual([]);
});

test('mailing by hand says why it cannot', async () => {
  const owner = server.owner.in((await customer('Clinic', '')).id);
  const refusal = (month: string) => owner.refusal('POST', MAILING, { month });
  expect(await refusal(thisMonth())).toMatchObject({ status: 400, field: 'month' });
  expect((await refusal('2026-01')).message).toContain('names nobody');
  await choose({ report_recipients: 'contact' });
  expect(await refusal('2026-01')).toMatchObject({
    status: 409,
    message: 'The organization has no contact address.',
  });
  expect(
    await owner.refusal('PUT', '/settings', { settings: { report_time_zone: 'Mars/Base' } }),
  ).toMatchObject({ status: 400, field: 'settings.report_time_zone' });
});
