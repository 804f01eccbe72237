import type { Page } from '@playwright/test';
import { serve } from '../server/src/testing/outside/http';
import { expect, newAddress, test } from './fixtures';
import {
  chooseFromMenu,
  expectAccessible,
  expectText,
  fill,
  openSignedIn,
  press,
  rowsOf,
} from './page-actions';
import { watchPage } from './watch-page';

const CHANNELS = '/organization/notification-preferences';

const choose = (page: Page, label: string, option: string) =>
  page.getByLabel(label, { exact: true }).selectOption({ label: option });
const historyOf = (page: Page) => page.getByRole('list', { name: 'History' });

test('an incident that nobody acknowledges reaches the next channel, and an acknowledged one does not', async ({
  page,
  world,
  owner,
  member,
  inbox,
}) => {
  // The shortest step takes a minute.
  test.setTimeout(240_000);
  const problems = watchPage(page);
  const clinic = await owner.createOrganization('Clinic');
  const admin = await member(clinic, 'admin');
  const [desk, manager] = [newAddress(), newAddress()];
  const mailsTo = (address: string) => inbox.mails.filter(({ to }) => to === address);

  await openSignedIn(page, `${world.url}/alerts/notifications`, admin);
  await press(page, 'Add a channel');
  await fill(page, { Name: 'Manager', Addresses: manager });
  await choose(page, 'Follows', 'Escalations');
  await press(page, 'Save');
  await expect(rowsOf(page, 'Channels')).toContainText('Nothing leads here');

  await press(page, 'Add a channel');
  await fill(page, { Name: 'Desk', Addresses: desk });
  await choose(page, 'Follows', 'Incidents');
  await press(page, 'Add a step');
  await fill(page, { 'Minutes before step 1': '1' });
  await choose(page, 'Channel of step 1', 'Manager');
  await expectAccessible(page);
  await press(page, 'Save');
  await expect(rowsOf(page, 'Channels')).toContainText(['a step of Desk', 'Manager after 1 min']);

  await chooseFromMenu(page, 'Actions for Manager', 'Remove…');
  await press(page, 'Remove');
  await expect(page.getByRole('dialog')).toContainText('is a step in the escalation of "Desk"');
  await press(page, 'Cancel');

  /** Gives the link in the first channel's mail. */
  async function attack(hostname: string, program: string) {
    await (await owner.enrolHost(clinic, hostname)).report(program);
    const { text } = await inbox.next(desk, ({ subject }) => subject.includes(hostname));
    return /^http\S+/m.exec(text)[0];
  }
  // The acknowledged one is due first, so its turn has passed when the other's mail comes.
  const seen = await attack('ward-01', 'locker');
  const missed = await attack('ward-02', 'cryptor');

  await page.goto(seen);
  await expectText(page, /^Escalates in \d+ s unless acknowledged$/);
  await press(page, 'Acknowledge');
  await expectText(page, 'Escalation stopped');

  await page.goto(missed);
  await expectText(page, /^Escalates in \d+ s unless acknowledged$/);
  expect(mailsTo(manager)).toEqual([]);
  await expect(historyOf(page)).toContainText('it was escalated (step 1)', { timeout: 90_000 });
  await expect(page.getByText(/^Escalat(es|ion stopped)/)).toBeHidden();
  expect((await inbox.next(manager)).subject).toContain('ward-02');

  await page.goto(seen);
  await expect(historyOf(page)).toContainText('Acknowledged');
  await expect(historyOf(page)).not.toContainText('escalated');
  expect(mailsTo(manager)).toHaveLength(1);
  expect(problems).toEqual([]);
});

test("a webhook sends what its template's preview shows, and its ticket is linked", async ({
  page,
  world,
  owner,
}) => {
  const posts: { token?: string; body: unknown }[] = [];
  const receiver = await serve(({ request, body }) => {
    posts.push({ token: request.headers.authorization, body: JSON.parse(body) });
  });
  try {
    const problems = watchPage(page);
    const clinic = await owner.createOrganization('Clinic');
    await openSignedIn(page, `${world.url}/alerts/notifications?org=${clinic.entity_id}`);
    await press(page, 'Add a channel');
    await choose(page, 'Kind', 'Webhook');
    await choose(page, 'Follows', 'Incidents');
    await press(page, 'Add a header');
    await fill(page, {
      Address: `${receiver.url}/tickets`,
      'Name of header 1': 'Authorization',
      'Value of header 1': 'Bearer sample',
    });

    await choose(page, 'Body', 'JSON from a template');
    const preview = page.getByRole('figure', { name: 'Preview' });
    await expect(preview).toContainText('locker on 3 hosts');
    await fill(page, { Template: '{ "hosts": {{ data.incident.host_count }} }' });
    await expectText(page, /^It is not JSON/);
    await fill(page, { Template: '{ "hosts": "{{ data.incident.hosts }}" }' });
    await expectText(page, /come out empty: data\.incident\.hosts$/);
    await fill(page, {
      Template: '{ "event": "{{ type }}", "hosts": "{{ data.incident.host_count }}" }',
    });
    await choose(page, 'Sample message', 'It is closed');
    await expect(preview).toHaveText('{ "event": "incident.closed", "hosts": 3 }');
    await expectAccessible(page);
    expect(posts).toEqual([]);
    await press(page, 'Save');
    await press(page, 'Done');

    // An edit that does not touch the stored header keeps it.
    await chooseFromMenu(page, 'Actions for Webhook', 'Change…');
    await expect(page.getByLabel('Value of header 1')).toHaveValue('');
    await fill(page, { Name: 'Tickets' });
    // A colleague's edit comes into view, also from the end of the long form.
    const [{ entity_id }] = await owner.in(clinic).call('GET', CHANNELS);
    await owner.in(clinic).call('PUT', CHANNELS, { entity_id, digest_minutes: 7 });
    await preview.scrollIntoViewIfNeeded();
    await press(page, 'Save');
    await expect(page.getByText('Their changes are below')).toBeInViewport();
    await press(page, 'Save');
    await expect(rowsOf(page, 'Channels')).toContainText('Tickets');
    await (await owner.enrolHost(clinic, 'ward-01')).report('locker');
    await expect
      .poll(() => posts, { timeout: 30_000 })
      .toEqual([{ token: 'Bearer sample', body: { event: 'incident.opened', hosts: 1 } }]);

    await page.getByRole('tab', { name: 'Delivery log' }).click();
    await rowsOf(page, 'Deliveries').getByRole('link').click();
    const link = page.getByRole('region', { name: 'Handover' }).getByRole('link');
    for (const [button, ticket] of [
      ['Attach', 'SEC-1'],
      ['Change', 'SEC-2'],
    ]) {
      await press(page, `${button} the ticket's link`);
      await fill(page, { Link: `https://tickets.example/${ticket}` });
      await press(page, 'Save');
      await expect(link).toHaveAttribute('href', `https://tickets.example/${ticket}`);
    }
    await press(page, "Change the ticket's link");
    await fill(page, { Link: '' });
    await press(page, 'Remove the link');
    await expect(historyOf(page)).toContainText(/Removed the link.*SEC-2.*SEC-1/);
    await expect(link).toBeHidden();
    expect(problems).toEqual([]);
  } finally {
    await receiver.stop();
  }
});
