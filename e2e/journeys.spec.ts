import { expect, test } from '@playwright/test';
import { journeys } from '../cypress/journeys';
import { playJourney } from './play-journey';
import { watchPage } from './watch-page';
import { World } from './world/world';

let world: World;
test.beforeEach(() => void (world = new World()));
test.afterEach(() => world.close());

for (const journey of journeys) {
  test(journey.name, async ({ page }) => {
    test.slow();
    const problems = watchPage(page);
    await playJourney(page, world, journey);
    expect(problems).toEqual([]);
  });
}
