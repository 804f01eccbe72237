import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from './fixtures';
import { expectText, fill, goTo, openSignedIn, openTab, press, rowsOf } from './page-actions';
import { watchPage } from './watch-page';
import { ROOT } from './world/world';

const choose = (page: Page, label: string, option: string) =>
  page.getByRole('dialog').getByLabel(label, { exact: true }).selectOption({ label: option });
const region = (page: Page, name: string | RegExp) => page.getByRole('region', { name });

// Both agents are on this machine and would see the same processes, so they take turns. The rule
// names only this test's folder, so nothing else can be ended.
test('a block rule ends a script on an agent in its group, and not on one outside it', async ({
  page,
  world,
  owner,
}) => {
  test.slow();
  const client = await owner.createOrganization('Policies');
  const api = owner.in(client);
  const { secret } = await api.call('POST', `/organization/${client.entity_id}/api_keys`, {
    label: 'Agents',
  });
  const folder = join(realpathSync(world.home), `scripts-${client.entity_id}`);
  const gate = join(folder, 'gate');
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'hello.sh'),
    `until [ -e '${gate}' ]; do sleep 0.1; done\necho finished\n`,
  );

  async function startAgent(name: string) {
    const options = `--server ${world.url} --key ${secret} --watch '${folder}' --state-dir '${folder}-${name}'`;
    const agent = world.run(`node '${ROOT}/agent/dist/redoubt-agent.cjs' run ${options}`);
    await agent.prints(/^Watching /m);
    return agent;
  }
  function runScript() {
    rmSync(gate, { force: true });
    return world.run(`bash '${folder}/hello.sh'; echo "status $?"`);
  }
  async function letFinish(script: ReturnType<typeof runScript>) {
    writeFileSync(gate, '');
    expect(await script.succeeds()).toBe('finished\nstatus 0\n');
  }
  const applied = (count: number) =>
    expect.poll(async () => (await api.call('GET', '/settings/rollout')).applied).toBe(count);

  const inside = await startAgent('inside');
  const [{ entity_id, hostname }] = await api.call('GET', '/agents');
  await api.call('PUT', '/agents', { entity_id, tags: ['kiosk'] });
  const problems = watchPage(page);
  await openSignedIn(page, `${world.url}/settings-policy/host-groups?org=${client.entity_id}`);
  await press(page, 'New group');
  await fill(page, { Name: 'Kiosks', Tags: 'Kiosk' });
  await expect(region(page, 'Members')).toContainText(`1 host${hostname}`);
  await press(page, 'Create');

  await openTab(page, 'Script policies');
  await press(page, 'New rule');
  await fill(page, { Name: 'No hello', 'Script path': '~/scripts/*' });
  await choose(page, 'Hosts', 'Kiosks');
  await choose(page, 'Interpreter', 'Bash');
  await choose(page, 'Action', 'Block');
  await press(page, 'Create');
  await expect(page.getByLabel('Script path')).toHaveAccessibleDescription(/Write out the folder/);
  await expectText(page, 'Failed to add rule');
  await fill(page, { 'Script path': `"${folder}/"` });
  await press(page, 'Create');
  await expectText(page, 'so a block only alerts');
  await applied(1);
  await expect(page.getByRole('status', { name: 'Rollout' })).toHaveText('Applied on 1 of 1 agent');

  const spared = runScript();
  await inside.prints(/No hello.*Alert-only mode is on/);
  await letFinish(spared);
  await openTab(page, 'Settings');
  await press(page, 'Edit Alert-only mode');
  await choose(page, 'Alert-only mode', 'Off');
  await expect(region(page, /would have been stopped/)).toContainText(
    `hello.sh, run by bash${hostname}`,
  );
  await press(page, 'Leave alert-only mode');
  await expect(rowsOf(page, 'Settings').first()).toContainText(`Off Organization: ${client.name}`);
  await applied(1);
  expect(await runScript().succeeds()).toMatch(/^(Killed\n)?status 137\n$/);

  await openTab(page, 'Which rule applies?');
  await fill(page, { 'Command line': `bash -e "${folder}/other one.sh"` });
  await expect(region(page, 'Answer')).toContainText(/would be ended.*1\. No hello/);
  await inside.stop();

  const outside = await startAgent('outside');
  await applied(2);
  const free = runScript();
  await expect(async () => {
    // A command brings the next poll forward, and with it what the agent has seen.
    await api.call('POST', '/command/organization', { command_type: 'collect_diagnostics' });
    const everywhere = { script_pattern: `${folder}/*`, priority: 1 };
    expect(await api.call('POST', '/script_policy/preview', everywhere)).toMatchObject({
      hosts: 2,
    });
  }).toPass();
  await letFinish(free);
  await outside.stop();

  await openTab(page, 'Script policies');
  await rowsOf(page, 'Rules').getByText('No hello').click();
  await expect(region(page, 'Against recent activity')).toContainText('2 runs on 1 host');
  await fill(page, { Name: 'No greetings' });
  const [rule] = await api.call('GET', '/script_policy');
  await api.call('PUT', '/script_policy', { entity_id: rule.entity_id, action: 'alert' });
  await press(page, 'Save');
  await expect(page.getByRole('dialog')).toContainText(/while you were editing.*ActionAlert/);
  await press(page, 'Save');
  await expect(rowsOf(page, 'Rules')).toHaveText([/No greetingsAlertKiosksBash/]);
  await api.call('POST', '/script_policy', { name: 'Anything', action: 'allow', priority: 1 });
  await expect(rowsOf(page, 'Rules').last()).toContainText('Hidden by Anything');

  await goTo(page, /^Alerts/);
  await rowsOf(page, 'Alerts').getByText('hello.sh').first().click();
  await expectText(page, /started .*hello\.sh, against the rule "No hello"; killed/);
  await goTo(page, 'Audit Trail');
  for (const entry of [
    'Host group added',
    'Script policy added',
    'Script policy changed',
    'Organization mode changed',
  ])
    await expect(rowsOf(page, 'Audit trail').getByText(entry).first()).toBeVisible();

  await goTo(page, 'Interpreter Detection');
  await expect(rowsOf(page, 'Interpreters').filter({ hasText: 'rbash' })).not.toContainText(
    'Not seen',
  );
  await press(page, 'Actions for Bash');
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await press(page, 'Delete');
  await expect(page.getByRole('dialog')).toContainText(`"No greetings" of ${client.name}`);
  await press(page, 'Cancel');
  await press(page, 'New interpreter');
  await fill(page, { Name: 'Tcl', 'Executable names': 'tclsh, wish', 'SHA-256 hashes': 'abc' });
  await press(page, 'Create');
  await expect(page.getByLabel('SHA-256 hashes')).toHaveAccessibleDescription(
    /^A SHA-256 hash has 64 characters/,
  );
  await fill(page, { 'SHA-256 hashes': '' });
  await press(page, 'Create');
  await expect(rowsOf(page, 'Interpreters').filter({ hasText: 'Tcl' })).toContainText(
    'tclsh, wish',
  );
  expect(problems).toEqual([]);
});
