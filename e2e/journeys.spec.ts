/** The journeys are played against what users get: the packed package, installed outside the checkout. */
import { expect, test } from '@playwright/test';
import { journeys } from '../cypress/journeys';
import { findFirefox } from '../tooling/programs';
import { playJourney } from './play-journey';
import { watchPage } from './watch-page';
import { linkInstalledPackage } from './world/packed';
import { World } from './world/world';

let world: World;
test.skip(({ browserName }) => browserName === 'firefox' && !findFirefox(), 'It needs Firefox.');
test.use({ serviceWorkers: 'allow' });
test.beforeEach(() => void (world = new World({ serve: 'npx --no -- redoubt serve' })));
test.afterEach(() => world.close());

test('the journeys, from the first run to taking on a customer', async ({ page }) => {
  test.setTimeout(420_000);
  await linkInstalledPackage(world.home);
  expect(await world.run('npx --no -- redoubt-agent --version').succeeds()).toContain('1.4.0.0');

  const problems = watchPage(page);
  const remembered = {};
  for (const journey of journeys)
    await test.step(journey.name, () => playJourney(page, world, journey, remembered));
  expect(problems).toEqual([]);
  await page.goto(`${world.url}/docs/incidents`);
  await expect(page.getByRole('main').getByRole('img')).toHaveJSProperty('naturalWidth', 1440);
});
