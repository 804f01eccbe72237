import { randomUUID } from 'node:crypto';
import type { Page } from '@playwright/test';
import { aPng, bytesOf } from '../server/src/testing/png';
import { expect, newAddress, PASSWORD, test } from './fixtures';
import {
  chooseFromMenu,
  expectHeading,
  expectLive,
  expectText,
  fill,
  fillSignIn,
  logOut,
  openSignedIn,
  press,
  sidebarOf,
} from './page-actions';

function upload(page: Page, field: string, buffer: Buffer) {
  return page
    .getByRole('group', { name: field })
    .locator('input')
    .setInputFiles({ name: 'image.png', mimeType: 'image/png', buffer });
}

/** Notes every moment at which our name is in the page, so that even a flash of it is seen. */
async function watchForOurName(page: Page) {
  const sightings: string[] = [];
  await page.exposeFunction('sighted', (text: string) => sightings.push(text));
  await page.addInitScript(() => {
    new MutationObserver(() => {
      const shown = `${document.title} ${document.body?.innerText}`;
      if (/Redoubt/.test(shown)) window['sighted'](shown);
    }).observe(document, { subtree: true, childList: true, characterData: true });
  });
  return sightings;
}

test('a provider takes on a customer and brands it, and the customer never sees our name', async ({
  page,
  otherBrowser: customer,
  world,
  inbox,
  owner,
  member,
}) => {
  test.slow();
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  const [logo, icon, ownLogo] = await Promise.all(
    ['logo', 'icon', 'own'].map((text) => aPng(text)),
  );
  // Browsers resolve every name under localhost to this machine.
  const hostname = `${randomUUID().slice(0, 8)}.localhost`;
  await openSignedIn(page, `${world.url}/organizations/brand`, await member(provider, 'admin'));

  await upload(page, 'Logo', Buffer.from('ffd8ffe000104a464946', 'hex'));
  await expectText(page, 'image.png is a JPEG, not a PNG.');
  await upload(page, 'Logo', Buffer.alloc(300 * 1024));
  await expectText(page, 'image.png is 300 kB, and the limit is 256 kB.');
  await upload(page, 'Logo', bytesOf(logo));
  await upload(page, 'Icon', bytesOf(icon));
  await fill(page, {
    'Product name': 'Nightwatch',
    'Accent colour': '#ff0',
    'Support link': 'help@nightwatch.example',
    'Documentation link': 'docs.nightwatch.example',
    'Host name': hostname,
  });
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('Alerts · Nightwatch');
  await press(page, 'Save the brand');
  await expect(sidebarOf(page).getByRole('img', { name: 'Nightwatch' })).toHaveAttribute(
    'src',
    logo,
  );

  const email = newAddress();
  await page.getByRole('tab', { name: 'All' }).click();
  await press(page, 'New organization');
  await fill(page, { Name: 'Café Ōsaka' });
  await press(page, 'Create');
  await press(page, 'Invite its users');
  await press(page, 'Invite');
  await fill(page, { Email: email, 'First name': 'Customer' });
  await press(page, 'Send the invitation');

  const sightings = await watchForOurName(customer);
  const mail = await inbox.next(email);
  expect(mail.subject).toBe('Join Café Ōsaka on Nightwatch');
  await customer.goto(mail.link);
  await fill(customer, { Password: PASSWORD, 'Confirm password': PASSWORD });
  await press(customer, 'Accept the invitation');
  await press(customer, 'Accept the terms');
  await expectLive(customer);
  await expect(customer).toHaveTitle('Organizations · Café Ōsaka · Nightwatch');
  await expect(customer.locator('link[rel="icon"]')).toHaveAttribute('href', icon);
  const menu = sidebarOf(customer);
  await expect(menu.getByRole('link', { name: 'Support' })).toHaveAttribute(
    'href',
    'mailto:help@nightwatch.example',
  );
  await expect(menu.getByRole('link', { name: 'Documentation' })).toHaveAttribute(
    'href',
    'https://docs.nightwatch.example/',
  );
  await expect(menu.getByRole('img', { name: 'Nightwatch' })).toHaveCSS('width', '180px');

  await sidebarOf(page).getByRole('link', { name: 'Organizations' }).click();
  await chooseFromMenu(page, 'Actions for Café Ōsaka', 'Brand');
  await upload(page, 'Logo', bytesOf(ownLogo));
  await expect(
    page.getByRole('region', { name: 'Preview' }).locator(`img[src="${ownLogo}"]`),
  ).toHaveCount(2);
  await press(page, 'Save the logo');
  await expect(menu.getByRole('img', { name: 'Nightwatch' })).toHaveAttribute('src', ownLogo);

  await menu.getByRole('link', { name: 'Monthly Report' }).click();
  const report = customer.getByRole('article', { name: 'Report' });
  await expect(report).toContainText(/Café Ōsaka.*no alert.*Questions: help@nightwatch\.example/);
  await customer.emulateMedia({ media: 'print' });
  await expect(report.getByRole('img', { name: 'Nightwatch' })).toHaveAttribute('src', logo);
  expect(await customer.locator('body').innerText()).toBe(await report.innerText());
  await customer.emulateMedia({ media: 'screen' });

  await logOut(customer);
  await customer.reload();
  await expect(customer).toHaveTitle('Sign in · Nightwatch');
  await customer.goto(world.url.replace('127.0.0.1', hostname));
  await expectHeading(customer, 'Sign in');
  await expect(customer.getByRole('button', { name: 'Sign in' })).toHaveCSS(
    'background-color',
    /^rgb\((\d+), \1, 0\)$/,
  );
  await fillSignIn(customer, { email, password: PASSWORD });
  await expectLive(customer);

  await owner.in(provider).call('PUT', '/organization/brand', { documentation_url: '' });
  const manual = menu.getByRole('link', { name: 'Documentation' });
  await expect(manual).toHaveAttribute('href', /^\/docs\?org=/);
  await customer.goto(world.url + (await manual.getAttribute('href')));
  await customer.getByRole('main').getByRole('link', { name: 'Triage' }).click();
  await expect(customer).toHaveTitle('Triage · Nightwatch');
  expect(sightings).toEqual([]);
});
