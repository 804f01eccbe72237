import { expect, test, type Locator, type Page } from '@playwright/test';
import { substitute, type Journey, type Target } from '../cypress/journeys/steps';
import { createTasks } from './world/tasks';
import type { World } from './world/world';

function find(page: Page, target: Target): Locator {
  const scope = target.within ? find(page, target.within) : page;
  if ('role' in target)
    return scope.getByRole(target.role as never, { name: target.name, exact: true });
  return 'label' in target
    ? scope.getByLabel(target.label, { exact: true })
    : scope.getByText(target.text, { exact: true });
}

/** Key by key, since React takes no notice of how Playwright fills a field in Firefox. */
async function type(field: Locator, text: string) {
  await field.selectText();
  await field.press('Delete');
  await field.pressSequentially(text);
}

export async function playJourney(
  page: Page,
  world: World,
  { steps }: Journey,
  remembered: Record<string, string>,
) {
  const tasks = createTasks(() => world);
  const text = (template: string) => substitute(template, remembered);

  for (const step of steps) {
    await test.step(JSON.stringify(step), async () => {
      if ('visit' in step) await page.goto(text(step.visit));
      else if ('click' in step) await find(page, step.click).click();
      else if ('fill' in step) await type(find(page, step.fill), text(step.with));
      else if ('choose' in step) await find(page, step.choose).selectOption({ label: step.option });
      else if ('gone' in step) await expect(find(page, step.gone)).toHaveCount(0);
      else if ('arriveAt' in step)
        await expect(page).toHaveURL(({ pathname }) => pathname === step.arriveAt);
      else if ('remember' in step)
        remembered[step.as] = await find(page, step.remember).textContent();
      else if ('task' in step)
        remembered[step.as ?? 'last'] = await tasks[step.task](text(step.with ?? ''));
      else {
        const { see, containing = '' } = step;
        await expect(find(page, see)).toBeVisible();
        await expect(find(page, see)).toContainText(
          typeof containing === 'string' ? text(containing) : containing,
        );
      }
    });
  }
}
