import { expect, test } from './fixtures';
import { openSignedIn, rowsOf } from './page-actions';

test('a key shows its secret once, works until deactivated, and can be deleted', async ({
  page,
  world,
  owner,
}) => {
  const client = await owner.createOrganization('Client');
  await openSignedIn(page, `${world.url}/api-keys?org=${client.entity_id}`);
  await page.getByRole('button', { name: 'New API key' }).click();
  await page.getByLabel('Label').fill('Reports');
  await page.getByRole('checkbox', { name: /^Read/ }).check();
  await page.getByRole('button', { name: 'Create' }).click();
  const key = owner.as(await page.getByRole('figure', { name: 'Secret' }).textContent());
  await page.getByRole('button', { name: 'I have copied it' }).click();
  await expect(rowsOf(page, 'API keys')).toHaveText([/Reports.*Active.*Enroll, Read/]);
  await expect(page.getByText(key.token)).toHaveCount(0);
  expect(await key.call('GET', '/agents/count')).toEqual({ total: 0 });

  await page.getByRole('button', { name: 'Actions for Reports' }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await page.getByLabel('Label', { exact: true }).press('Escape');
  await expect(page.getByRole('button', { name: 'Actions for Reports' })).toBeFocused();

  await page.getByRole('button', { name: 'Actions for Reports' }).click();
  await page.getByRole('menuitem', { name: 'Deactivate' }).click();
  await expect(page.getByText('Reports is now inactive.').first()).toBeVisible();
  await expect(key.call('GET', '/agents/count')).rejects.toThrow('401');

  await page.getByRole('button', { name: 'Actions for Reports' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await expect(page.getByRole('dialog')).toContainText(client.name);
  await page.getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('Reports was deleted.').first()).toBeVisible();
  expect(await owner.call('GET', `/organization/${client.entity_id}/api_keys`)).toEqual([]);
});

test('a refusal takes back the pending row, and reopens the form as it was typed', async ({
  page,
  world,
  owner,
}) => {
  const client = await owner.createOrganization('Client');
  await openSignedIn(page, `${world.url}/api-keys?org=${client.entity_id}`);
  await page.route('**/api_keys', async (route) => {
    if (route.request().method() === 'POST')
      await expect(rowsOf(page, 'API keys')).toHaveText([/Too late/]);
    await route.continue();
  });
  await page.getByRole('button', { name: 'New API key' }).click();
  await page.getByLabel('Label').fill('Too late');
  await page.getByLabel('Last day').pressSequentially('0105');
  await page.getByRole('button', { name: 'Create' }).click();
  await expect(page.getByLabel('Last day')).toBeFocused();
  await page.getByLabel('Last day').fill('2020-01-01');
  await page.getByRole('button', { name: 'Create' }).click();
  await expect(page.getByLabel('Last day')).toHaveAttribute('aria-invalid', 'true');
  await expect(page.getByLabel('Label', { exact: true })).toHaveValue('Too late');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('heading', { name: 'No API keys yet' })).toBeVisible();
});

test("an install command gets a key of its own, and never borrows another's unasked", async ({
  page,
  world,
  owner,
}) => {
  const client = await owner.createOrganization('Client');
  await owner.call('POST', `/organization/${client.entity_id}/api_keys`, { label: 'Unrelated' });
  await openSignedIn(page, `${world.url}/downloads?org=${client.entity_id}`);
  await page.getByRole('button', { name: 'Create the command' }).click();
  await expect(page.getByRole('figure', { name: 'Start command' })).toBeVisible();
  await page.getByRole('link', { name: 'API Keys' }).click();
  await page.getByRole('button', { name: '1 enrolment key made from Agent enrolment' }).click();
  await expect(rowsOf(page, 'API keys')).toHaveText([
    /Agent enrolment/,
    /Agent enrolment.*in 1 day/,
    /Unrelated/,
  ]);
});
