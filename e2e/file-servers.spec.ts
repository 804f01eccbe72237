import { expect, test } from './fixtures';
import { expectText, openSignedIn, press, rowsOf } from './page-actions';

test("an alert names a file server's client, whose address is blocked and who is resumed", async ({
  page,
  world,
  owner,
}) => {
  const customer = await owner.createOrganization('Client');
  const host = await owner.enrolHost(customer, 'files-01');
  const remote_client = { address: '192.168.10.27', user: '<b>alice' };
  const commands = ['resume_client', 'block_address', 'unblock_address'];
  const status = {
    capabilities: commands.map((type) => `command:${type}`),
    stopped_clients: [{ ...remote_client, for_ms: 86_400_000 }],
  };
  await host.poll(status);
  await host.report({ name: 'smbd', attribution: 'certain', remote_client });
  await openSignedIn(page, `${world.url}/alerts?org=${customer.entity_id}`);
  await rowsOf(page, 'Alerts').getByText('192.168.10.27 <b>alice').click();
  await expectText(page, '<b>alice at 192.168.10.27 rewrote 1 file in /srv/docs through smbd');
  await expectText(page, /Stopped until/);

  await press(page, 'Block address…');
  await expectText(page, 'Other machines behind the same address are cut off too.');
  await press(page, 'Block address');
  await expectText(page, '1 command is on the way.');
  const blocked_addresses = [{ address: remote_client.address, for_ms: 3_600_000 }];
  expect((await host.poll({ ...status, blocked_addresses })).commands).toMatchObject([
    { type: 'block_address', data: { address: remote_client.address, minutes: 60 } },
  ]);
  await expectText(page, /Blocked until/);
  await expectText(page, 'Block address 192.168.10.27 for 60 min');

  await page.getByRole('link', { name: 'files-01', exact: true }).last().click();
  await expect(page.getByRole('list', { name: 'Blocked addresses' })).toContainText(
    'Unblock address…',
  );
  await page.getByRole('list', { name: 'Stopped clients' }).getByRole('button').click();
  await press(page, 'Resume client');
  await expect
    .poll(async () => (await host.poll(status)).commands.at(-1))
    .toMatchObject({ type: 'resume_client', data: remote_client });
});
