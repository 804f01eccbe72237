import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  asWazuhSysmon,
  deletions,
  jsonLines,
  replacements,
  started,
} from '../server/src/intake/shipped-logs/testing/logs';
import { expect, test } from './fixtures';
import { expectText, openSignedIn, press, rowsOf, sidebarOf } from './page-actions';

test("syslog-ng, set up as Downloads says, tails Wazuh's log into the queue", async ({
  page,
  world,
  owner,
}) => {
  const client = await owner.createOrganization('Client');
  await openSignedIn(page, `${world.url}/downloads?org=${client.entity_id}`);
  const section = page.getByRole('region', { name: 'Wazuh', exact: true });
  await expect(section).toContainText('No event has arrived yet');
  await press(page, 'Set up Wazuh');
  await press(page, 'Create a key');
  const shown = section.locator('pre', { hasText: 'Bearer rdk_' });
  const version = section.getByLabel("The manager's version");
  await version.selectOption('Wazuh 5');
  await expect(shown).toContainText('/var/wazuh-manager/');
  await expect(section).not.toContainText('logall_json');
  await version.selectOption('Wazuh 4');
  await expect(shown).toContainText('/var/ossec/');

  const log = join(world.home, 'archives.json');
  const configuration = (await shown.textContent()).replace(/\/var\/ossec\/[^"]+/, log);
  writeFileSync(join(world.home, 'syslog-ng.conf'), `@version: 3.35\n${configuration}\n`);
  writeFileSync(log, 'a line that is no event\n');
  const own = ['cfgfile=conf', 'persist-file=persist', 'pidfile=pid', 'control=ctl'].map(
    (option) => `--${option.replace('=', `=${world.home}/syslog-ng.`)}`,
  );
  const shipper = world.run(`PATH="$PATH:/usr/sbin" syslog-ng -F -e --no-caps ${own.join(' ')}`);
  await shipper.prints(/status_code='422'/);

  const attack = [started('tool'), ...replacements(8)].map(asWazuhSysmon);
  appendFileSync(log, jsonLines(attack.slice(0, 7)));
  await expect(section).toContainText(/The last event arrived .*1 host/);
  await sidebarOf(page).getByRole('link', { name: 'Alerts' }).first().click();
  await expectText(page, 'No open alerts');

  appendFileSync(log, `{"cut short\n${jsonLines(attack.slice(7))}`);
  const alerts = rowsOf(page, 'Alerts');
  await expect(alerts).toHaveText([/WS-01.*Sample Tool\.exe/]);
  await alerts.first().click();
  await expectText(page, /Sample Tool\.exe replaced 8 files in D:\\Shares\\Über uns/);
  await expectText(page, /monitored through Wazuh/);
  await expect(page.getByRole('button', { name: 'Dismiss alert' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Respond' })).toBeHidden();

  await page.getByRole('link', { name: 'WS-01', exact: true }).click();
  await expectText(page, 'This host is known by its Wazuh events');
  await expect(page.getByRole('button', { name: 'Manage' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Command', exact: true })).toBeHidden();
  await page.keyboard.press('Escape');
  await expect(rowsOf(page, 'Agents')).toHaveText([/WS-01.*Online.*Wazuh events.*Monitor only/]);

  appendFileSync(log, jsonLines(deletions(25, { host: 'WS-02' }).map(asWazuhSysmon)));
  await sidebarOf(page).getByRole('link', { name: 'Alerts' }).last().click();
  await expect(page.getByRole('row', { name: /WS-02/ })).toBeVisible();
  await shipper.stop();
});
