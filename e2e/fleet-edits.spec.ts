import { expect, test } from './fixtures';
import {
  chooseFromMenu,
  expectText,
  fill,
  goTo,
  openSignedIn,
  press,
  rowsOf,
} from './page-actions';

const mode = (key: string, value: boolean) => ({ command_type: 'setting', data: { key, value } });

test('no edit of a tag or a list is lost, and a revoked or removed agent says so', async ({
  page,
  world,
  owner,
}) => {
  test.slow();
  const client = await owner.createOrganization('Client');
  const api = owner.in(client);
  const files = await owner.enrolHost(client, 'files-01');
  await owner.enrolHost(client, 'web-01');
  const [{ entity_id }] = await api.call('GET', '/agents');
  const exclude = (...value: string[]) =>
    api.call('POST', `/command/${entity_id}`, {
      command_type: 'setting',
      data: { key: 'exclusions', value },
    });
  const exclusions = async () =>
    (await api.call('GET', '/agents')).map(({ settings }) => settings.exclusions);
  const dialog = page.getByRole('dialog');
  async function saveTwice(button: string, theirs: RegExp) {
    await press(page, button);
    await expect(dialog).toContainText(theirs);
    await press(page, button);
    await expect(dialog).toBeHidden();
  }
  await exclude('/own');
  await openSignedIn(page, `${world.url}/agents?org=${client.entity_id}`);

  await page.getByRole('checkbox', { name: 'Select the rows of this page' }).check();
  await chooseFromMenu(page, 'Command', 'Setting…');
  await dialog.getByLabel('Setting', { exact: true }).selectOption('Exclusions');
  await fill(page, { Value: '*.tmp' });
  await press(page, 'Send');
  await expect.poll(exclusions).toEqual([['/own', '*.tmp'], ['*.tmp']]);

  await page.getByRole('checkbox', { name: 'Select web-01' }).uncheck();
  await chooseFromMenu(page, 'Command', 'Setting…');
  await dialog.getByLabel('Setting', { exact: true }).selectOption('Exclusions');
  await fill(page, { Value: '/own\n/mine' });
  await exclude('/own', '*.tmp', '/theirs');
  await saveTwice('Send', /while you were editing.*\/theirs/);
  expect((await exclusions())[0]).toEqual(['/own', '/theirs', '/mine']);

  await chooseFromMenu(page, 'Manage', 'Tags…');
  await fill(page, { Tags: 'Mine' });
  await api.call('PUT', '/agents', { entity_id, tags: ['theirs'] });
  await saveTwice('Save', /while you were editing.*Tagstheirs/);
  await expect(rowsOf(page, 'Agents').first()).toContainText('mine, theirs');
  await press(page, 'Clear the selection');

  const script = { name: 'bash', script: '/jobs/a.sh', pid: 41, start_time: '1' };
  await files.report(script);
  await files.poll({ suspended: [script] });
  await api.call('POST', `/command/${entity_id}`, mode('wiper_alert_only_mode', false));
  await expectText(page, /still suspended on 1 host.*a\.sh on files-01/);
  await rowsOf(page, 'Agents').getByText('files-01').click();
  const drawer = page.getByRole('complementary', { name: 'Agent details' });
  await expect(drawer).toContainText(/Alert-only modeOnSensitivity/);
  await press(page, 'Resume…');
  await expect(dialog).toContainText('a.sh (41)');
  await api.call('PUT', '/agents', { entity_id, revoked: true });
  await press(page, 'Resume 1 process');
  await expect(dialog).toContainText('files-01: The agent is revoked.');
  await press(page, 'Cancel');
  await expect(page.getByText(/still suspended/)).toBeHidden();
  await api.call('PUT', '/agents', { entity_id, removed: true });
  await expect(drawer).toContainText('This agent is not here');
  await expect(drawer.getByRole('button', { name: 'Retry' })).toHaveCount(0);

  await goTo(page, 'Settings & Policies');
  await press(page, 'Edit Watched folders');
  await dialog.getByRole('textbox').fill('/home\n/mine');
  await api.call('PUT', '/settings', { settings: { watch_folders: ['/home', '/srv', '/theirs'] } });
  await saveTwice('Save', /while you were editing.*srv, \/theirs/);
  await expectText(page, '/home, /theirs, /mine');
});

test('no change takes a host out of alert-only mode before its preview has been on screen', async ({
  page,
  world,
  owner,
}) => {
  test.slow();
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const client = await owner.createOrganization('Client', { managed_by: provider.entity_id });
  const api = owner.in(client);
  await owner.enrolHost(client, 'files-01');
  const [{ entity_id }] = await api.call('GET', '/agents');
  const isAlertOnly = async () => (await api.call('GET', `/agents/${entity_id}`)).alert_only_mode;
  await api.call('PUT', '/agents', { entity_id, name: 'Archive' });
  await api.call('PUT', '/settings', { settings: { alert_only_mode: false } });
  const lock = { layer: 'provider', locks: { alert_only_mode: true } };
  await owner.in(provider).call('PUT', '/settings', lock);
  const preview = page.getByRole('region', { name: /would have been stopped/ });
  const expectPreview = () => expect(preview).toContainText(/1 host will leave.*Archive/);

  await openSignedIn(page, `${world.url}/settings-policy?layer=provider&org=${provider.entity_id}`);
  await press(page, 'Edit Alert-only mode');
  await page.getByRole('checkbox', { name: 'Lock it' }).uncheck();
  await expectPreview();
  await press(page, 'Leave alert-only mode');
  await expect.poll(isAlertOnly).toBe(false);

  const groups = [];
  for (const [name, alert_only_mode] of Object.entries({ Careful: true, Strict: false })) {
    groups.push(await api.call('POST', '/hostgroup', { name, hostnames: ['*'] }));
    const hostgroup_id = groups.at(-1).entity_id;
    await api.call('PUT', '/settings', { hostgroup_id, settings: { alert_only_mode } });
  }
  await page.goto(`${world.url}/settings-policy/host-groups?org=${client.entity_id}`);
  for (const action of ['Move down', 'Delete']) {
    await chooseFromMenu(page, 'Actions for Careful', action);
    await expectPreview();
    await press(page, 'Cancel');
  }

  await api.call('DELETE', '/hostgroup', groups[0]);
  await api.call('POST', `/command/${entity_id}`, mode('alert_only_mode', true));
  await goTo(page, 'Settings & Policies');
  await expect(rowsOf(page, 'Settings').first()).toContainText(
    'Overridden by host group Strict (Off), host Archive (On)',
  );

  // The form's own first look finds nothing, as when Send is pressed before its answer is there.
  await goTo(page, 'Agents');
  await page.getByRole('checkbox', { name: 'Select Archive' }).check();
  await chooseFromMenu(page, 'Command', 'Alert-only mode…');
  await page.route('**/settings/preview', (route) =>
    route.fulfill({ json: { success: true, data: [] } }),
  );
  const firstLook = page.waitForResponse(
    (response) => response.request().postData()?.includes('"alert_only_mode":null') ?? false,
  );
  await page.getByRole('checkbox', { name: /Follow the organization/ }).check();
  await firstLook;
  await page.unroute('**/settings/preview');
  await press(page, 'Send');
  await expectPreview();
  expect(await isAlertOnly()).toBe(true);
  await press(page, 'Send');
  await expect.poll(isAlertOnly).toBe(false);
});
