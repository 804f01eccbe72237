import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, OWNER, test } from './fixtures';
import { expectHeading, expectLive, goTo, openSignedIn, press, rowsOf } from './page-actions';
import { watchPage } from './watch-page';
import { ROOT } from './world/world';

/** What the wiper's team needs to build: no shell, and no other remote. */
function checkOutWiper(checkout: string) {
  const shared = ['remote-kit', 'shared-contracts', 'shared-screens', 'shared-ui'];
  for (const path of ['package.json', 'lerna.json', 'tsconfig.base.json', 'mf-wiper', ...shared])
    fs.cpSync(join(ROOT, path), join(checkout, path), { recursive: true });
  fs.mkdirSync(join(checkout, 'node_modules/@redoubt'), { recursive: true });
  for (const name of fs
    .readdirSync(join(ROOT, 'node_modules'))
    .filter((each) => each !== '@redoubt'))
    fs.symlinkSync(join(ROOT, 'node_modules', name), join(checkout, 'node_modules', name));
  for (const name of shared)
    fs.symlinkSync(join(checkout, name), join(checkout, 'node_modules/@redoubt', name));
}

test('a changed mf-wiper is built alone, published under an open tab, and rolled back', async ({
  page,
  ownWorld,
}) => {
  test.slow();
  const { world, owner } = await ownWorld();
  const checkout = join(world.home, 'checkout');
  checkOutWiper(checkout);
  const change = (path: string, from: string | RegExp, to: string) =>
    fs.writeFileSync(
      join(checkout, path),
      fs.readFileSync(join(checkout, path), 'utf8').replace(from, to),
    );
  change('mf-wiper/src/damage.tsx', 'Wiper damage', 'What to restore');
  const lerna = (words: string) =>
    world.run(`npx lerna ${words}`, { CI: 'true' }, checkout).succeeds();
  await lerna('exec --scope @redoubt/mf-wiper -- npm pkg set version=99.0.0');
  await lerna('run build --scope @redoubt/mf-wiper');

  /** Every file of every other remote, as the server hands it out. */
  async function otherRemotes() {
    const { remotes } = await (await fetch(`${world.url}/config.json`)).json();
    const hash = createHash('sha256');
    for (const remote of remotes.filter(({ name }) => name !== 'mf-wiper')) {
      hash.update(JSON.stringify(remote));
      for (const file of fs
        .readdirSync(join(ROOT, remote.name, 'dist'))
        .filter((each) => each.endsWith('.js'))) {
        const answer = await fetch(new URL(file, world.url + remote.entry));
        expect(answer.status).toBe(200);
        hash.update(await answer.text());
      }
    }
    return hash.digest('hex');
  }
  const remote = (words: string) =>
    world.redoubt(`remote ${words} --email ${OWNER.email}`, { REDOUBT_PASSWORD: OWNER.password });
  const offer = page.getByRole('status', { name: 'New release' });
  const before = await otherRemotes();
  const problems = watchPage(page);
  const client = await owner.createOrganization('Client');
  await openSignedIn(page, `${world.url}/wiper/alerts?org=${client.entity_id}`);
  await expectHeading(page, 'Wiper alerts');

  expect(await remote('publish checkout/mf-wiper')).toMatch(/^mf-wiper 99.0.0 is in use/);
  await expect(offer).toContainText('Wiper is now at version 99.0.0.');
  // A screen whose code this tab has not fetched yet still comes from its own release.
  await goTo(page, 'Wiper Damage');
  await expectHeading(page, 'Wiper damage');
  const address = page.url();
  await press(page, 'Reload');
  await expectHeading(page, 'What to restore');
  await expectLive(page);
  expect([page.url(), await offer.count(), await otherRemotes()]).toEqual([address, 0, before]);
  expect(await remote('list mf-wiper')).toMatch(/99\.0\.0 +in use .*\n.* bundled\n$/);

  expect(await remote('rollback mf-wiper')).toMatch(/in place of 99.0.0/);
  await expect(offer).toContainText('Wiper is now at version');
  await goTo(page, 'Wiper Agents');
  await expectHeading(page, 'Wiper agents');
  await press(page, /^About v/);
  await expect(rowsOf(page, 'Remotes').filter({ hasText: 'mf-wiper' })).toHaveText(
    /99\.0\.0RunningA reload brings/,
  );
  await page.goto(address);
  await expectHeading(page, 'Wiper damage');
  expect([await otherRemotes(), problems]).toEqual([before, []]);
});
