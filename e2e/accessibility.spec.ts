import { readdirSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect, test } from './fixtures';
import { chooseFromMenu, expectLive, fillSignIn } from './page-actions';
import { watchPage } from './watch-page';
import { ROOT } from './world/world';

const SIGN_IN_SCREENS = ['login', 'signup', 'reset-password'];
const MANUAL = ['docs', 'docs/api-reference'];

/** Both passes see these, as a provider's admin. They share all other routes between them. */
const SCREENS = [
  'organizations/brand',
  'organizations',
  'incidents',
  'alerts',
  'alerts/allow-list',
  'alerts/notifications',
  'damage',
  'users',
  'users/sign-in',
  'api-keys',
  'downloads',
  'agents',
  'suspicious-processes',
  'audit',
  'settings-policy',
  'mfa',
  'account',
];

function otherViews() {
  return (
    readdirSync(ROOT)
      .filter((folder) => folder.startsWith('mf-'))
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- so that no remote can be left out
      .flatMap((folder) => require(`../${folder}/src/outline`).outline.views)
      .filter(({ path }) => path)
      .map((view) => ({ ...view, screen: view.path.slice(1).replace(/\/:.*/, '') }))
      .filter(({ screen }) => ![...SIGN_IN_SCREENS, ...SCREENS].includes(screen))
      // Without its id, a detail page's path is that of its list.
      .filter(({ screen }, index, all) => all.findIndex((each) => each.screen === screen) === index)
  );
}

/** Within the page, which is far quicker than loading it again. */
async function moveTo(page: Page, address: string) {
  const heading = await page.getByRole('heading', { level: 1 }).elementHandle();
  await page.evaluate((to) => {
    history.pushState(null, '', to);
    dispatchEvent(new PopStateEvent('popstate'));
  }, address);
  await heading.waitForElementState('hidden');
}

for (const [colorScheme, width, pass] of [
  ['light', 1440, 0],
  ['dark', 390, 1],
] as const) {
  test(`no screen has a serious violation or spills sideways, ${colorScheme} at ${width} px`, async ({
    page,
    world,
    owner,
    member,
  }) => {
    test.slow();
    const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
    const client = await owner.createOrganization('Client', { managed_by: provider.entity_id });
    await (await owner.enrolHost(client, 'files-01')).report('openssl');
    await member(client, 'viewer');
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const problems = watchPage(page);
    page.on('console', (message) => {
      if (message.type() === 'error') problems.push(`Logged at ${page.url()}: ${message.text()}`);
    });

    async function examine(name: string) {
      await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
      await expect(page.getByRole('progressbar', { includeHidden: true })).toHaveCount(0);
      // A toast that is fading in has no contrast yet.
      await page.waitForFunction(() =>
        [...document.querySelectorAll('.fui-ToastContainer')].every(
          (toast) =>
            getComputedStyle(toast).opacity === '1' &&
            toast.getAnimations().every(({ playState }) => playState === 'finished'),
        ),
      );
      // Fluent's focus guards are hidden from screen readers on purpose, and pass focus on at once.
      const { violations } = await new AxeBuilder({ page })
        .exclude('[data-tabster-dummy]')
        .options({ resultTypes: ['violations'] })
        .setLegacyMode()
        .analyze();
      const serious = violations.filter(
        ({ impact }) => impact === 'serious' || impact === 'critical',
      );
      problems.push(
        ...serious.map(
          ({ id, nodes }) =>
            `${name}: ${id} at ${nodes[0].html.slice(0, 80)}: ${nodes[0].failureSummary}`,
        ),
      );
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
        problems.push(`${name} is too wide`);
    }

    const share = otherViews().filter((_view, index) => index % 2 === pass);
    await page.goto(`${world.url}/${MANUAL[pass]}`);
    await examine(MANUAL[pass]);
    await page.goto(`${world.url}/login`);
    await examine('login');
    for (const screen of [
      ...SIGN_IN_SCREENS.slice(1),
      ...share
        .filter(({ audience }) => ['signed-out', 'anyone'].includes(audience))
        .map(({ screen }) => screen),
    ]) {
      await moveTo(page, `/${screen}`);
      await examine(screen);
    }
    await moveTo(page, '/login');
    await fillSignIn(page, await member(provider, 'admin'));
    await expectLive(page);
    for (const screen of SCREENS) {
      const org = (screen.endsWith('brand') ? provider : client).entity_id;
      await moveTo(page, `/${screen}?org=${org}`);
      await examine(screen);
    }
    const [{ entity_id }] = await owner.in(client).call('GET', '/alerts');
    await moveTo(page, `/alerts?org=${provider.entity_id}&open=${entity_id}`);
    await expect(page.getByText('Why it fired')).toBeVisible();
    await examine('drawer');

    await chooseFromMenu(page, 'Account', 'Logout');
    await fillSignIn(page);
    await expectLive(page);
    for (const { screen, audience } of share) {
      if (!['member', 'employee', 'platform-admin'].includes(audience)) continue;
      await moveTo(page, `/${screen}?org=${client.entity_id}`);
      await examine(screen);
    }
    expect(problems).toEqual([]);
  });
}
