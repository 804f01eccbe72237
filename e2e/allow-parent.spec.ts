import { expect, test } from './fixtures';
import { expectText, fill, openSignedIn, press, rowsOf } from './page-actions';

const JOB = { name: 'vault-job', path: '/opt/vault/vault-job', sha256: 'c'.repeat(64) };
const SHELL = { name: 'dash', path: '/usr/bin/dash' };
const SSHD = { name: 'sshd', path: '/usr/sbin/sshd' };

test('Allow proposes the parent of a system tool, and warns once that is taken away', async ({
  page,
  world,
  owner,
}) => {
  const clinic = await owner.createOrganization('Clinic');
  const api = owner.in(clinic);
  const victim = await owner.enrolHost(clinic, 'clinic-web');
  await victim.report({ name: 'lvremove', parents: [SHELL, SSHD] });
  const [{ entity_id }] = await api.call('GET', '/alerts');
  await api.call('POST', '/alerts/dismiss', { entity_id, verdict: 'true_positive' });
  const host = await owner.enrolHost(clinic, 'clinic-files');
  await host.poll({ capabilities: ['fanotify'] });
  await host.report({ name: 'lvremove', parents: [SHELL, JOB] });

  await openSignedIn(page, `${world.url}/alerts?org=${clinic.entity_id}`);
  await rowsOf(page, 'Alerts').getByText('lvremove').click();
  await press(page, 'Allow…');
  const preview = page.getByRole('region', { name: 'Preview' });
  await expect(page.getByLabel("Parent's path")).toHaveValue(JOB.path);
  await expect(preview).toContainText(/Upgrade 1 agent.*Saving closes 1 open alert/);
  await expect(preview).not.toContainText(/broad|true positive/);
  await fill(page, { "Parent's path": '' });
  await expect(preview).toContainText(/true positive: lvremove on clinic-web.*This is broad/);
  await press(page, 'As in the alert');
  await expect(preview).not.toContainText('true positive');
  await press(page, 'Save and close 1 alert');
  await expectText(page, 'lvremove started by vault-job is allowed');

  await page.getByRole('link', { name: 'Allow-list' }).click();
  await press(page, 'Allow a program');
  await press(page, 'Match a parent by path, hash or signer');
  await fill(page, { "Parent's signer": 'Vault Ltd' });
  await press(page, 'Save');
  await expect(rowsOf(page, 'Allow-list')).toHaveText([
    /Anything, started by a program signed by Vault Ltd/,
    /\/usr\/bin\/lvremove, started by \/opt\/vault\/vault-job/,
  ]);
});
