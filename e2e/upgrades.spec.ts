import { AGENT_VERSION } from '../agent/src/manifest';
import { installOldAgent, type InstalledHost } from '../agent/src/testing/installed-agent';
import { OLD_VERSION, scratchPackage } from '../agent/src/testing/releases';
import { cleanUpAfterTest, scratchFolder } from '../agent/src/testing/scratch';
import { expect, test } from './fixtures';
import {
  chooseFromMenu,
  expectText,
  fill,
  openSignedIn,
  openTab,
  press,
  rowsOf,
} from './page-actions';

test.afterEach(cleanUpAfterTest);

/** A download, two restarts and a drill, between two rounds of housekeeping. */
const AN_UPGRADE = { timeout: 90_000 };

const versionOn = async (host: InstalledHost) => (await host.agent('--version')).output.trim();

test('a broken agent is rolled back and halts the rollout, and a sound one is upgraded to from the console', async ({
  page,
  ownWorld,
}) => {
  test.setTimeout(300_000);
  const product = scratchPackage(scratchFolder());
  const { world, owner } = await ownWorld({}, `node '${product.bundle}' serve`);
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  async function customerWithHost(name: string) {
    const customer = await owner.createOrganization(name, { managed_by: provider.entity_id });
    const key = await owner.call('POST', `/organization/${customer.entity_id}/api_keys`, {
      label: name,
    });
    const host = await installOldAgent(world.url, key.secret);
    return { ...customer, host, id: host.id() };
  }
  const customers = [await customerWithHost('Bakery'), await customerWithHost('Clinic')];
  await owner.enrolHost(customers[0], 'without-permission');
  const hosts = rowsOf(page, 'Hosts');
  const progress = page.getByRole('progressbar', { name: 'All stages' });

  await openSignedIn(page, `${world.url}/agents?org=${provider.entity_id}&condition=outdated`);
  await expect(rowsOf(page, 'Agents').filter({ hasText: `${OLD_VERSION} (old)` })).toHaveCount(2);
  await openTab(page, 'Upgrades');
  await page.getByRole('link', { name: 'New rollout' }).click();
  await fill(page, { Stages: '50, 100', 'Minutes between stages': '0' });
  await expectText(page, 'Stage 2: 1 host of 1 customer');
  await openTab(page, 'Left out (1)');
  await expect(hosts).toHaveText([/without-permission.*--allow-upgrade/]);

  product.offer('fails its drill');
  await press(page, 'Upgrade 2 hosts');
  await expect(page.getByText('The rollout has halted.')).toBeVisible(AN_UPGRADE);
  await expect(progress).toHaveAttribute('aria-valuetext', '1 failed, 1 waiting');
  await expect(hosts).toHaveText([
    new RegExp(`Failed.*drill.*Version ${OLD_VERSION} is running`),
    /Waiting/,
  ]);
  const failed = await hosts.first().textContent();
  const [first, second] = failed.includes('Bakery') ? customers : customers.toReversed();
  await first.host.watching();
  expect(await versionOn(first.host)).toBe(OLD_VERSION);
  expect(await owner.in(second).call('GET', '/commands')).toEqual([]);

  product.offer('none');
  await press(page, 'Resume…');
  await page.getByLabel('Hosts that failed').selectOption('Leave them');
  await press(page, 'Resume');
  await expect(progress).toHaveAttribute('aria-valuetext', '1 upgraded, 1 failed', AN_UPGRADE);
  await expectText(page, /^Done$/);

  await page.goto(`${world.url}/agents?org=${first.entity_id}&open=${first.id}`);
  await chooseFromMenu(page, 'Manage', 'Upgrade…');
  await expectText(page, `1 host can be upgraded to ${AGENT_VERSION}.`);
  await press(page, 'Upgrade');
  await expect(hosts).toHaveText([/Upgraded.*passed a drill/], AN_UPGRADE);

  for (const { host, id, ...customer } of customers) {
    expect([await versionOn(host), host.id()]).toEqual([AGENT_VERSION, id]);
    expect(await owner.in(customer).call('GET', `/agents/${id}`)).toMatchObject({
      status: 'online',
      version: AGENT_VERSION,
      outdated: false,
    });
  }

  await page.goto(`${world.url}/agents/upgrades/new?org=${provider.entity_id}`);
  await expect(page.getByRole('button', { name: 'No host to upgrade' })).toBeDisabled();
});
