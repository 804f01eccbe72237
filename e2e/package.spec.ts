import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { firstRun } from '../cypress/journeys/first-run';
import { playJourney } from './play-journey';
import { ROOT, World } from './world/world';

const world = new World({ serve: 'npx --no -- redoubt serve' });
test.afterAll(() => world.close());

test('the packed package, installed outside the checkout, runs the main job', async ({ page }) => {
  test.setTimeout(420_000);
  const npm = (cwd: string, ...words: string[]) =>
    execFileSync('npm', words, { cwd, encoding: 'utf8', stdio: 'pipe' });
  const [{ filename }] = JSON.parse(npm(ROOT, 'pack', '--json', '--pack-destination', world.home));
  writeFileSync(join(world.home, 'package.json'), '{}');
  npm(world.home, 'install', '--prefer-offline', '--no-audit', `./${filename}`);

  expect(await world.run('npx --no -- redoubt-agent --version').succeeds()).toContain('1.3.8.639');
  await playJourney(page, world, firstRun);
  expect((await page.request.get(`${world.url}/docs/architecture`)).status()).toBe(200);
});
