import { startSplunk } from '../server/src/testing/outside/splunk';
import { expect, test } from './fixtures';
import {
  chooseFromMenu,
  expectAccessible,
  expectText,
  fill,
  openSignedIn,
  openTab,
  press,
  rowsOf,
} from './page-actions';

test('an admin adds Splunk, sees why it fails and what waits, mends it, and sees it catch up', async ({
  page,
  world,
  owner,
}) => {
  const splunk = await startSplunk(test.info().outputPath());
  try {
    const clinic = await owner.createOrganization('Clinic');
    await openSignedIn(page, `${world.url}/alerts/notifications?org=${clinic.entity_id}`);
    await openTab(page, 'SIEM');
    await expectText(page, 'No SIEM gets the events');
    await press(page, 'Add a destination');
    const { address, token, ca_certificate } = splunk.settings;
    await fill(page, { Address: address, Token: 'mistyped', 'CA certificate': 'not one' });
    await press(page, 'Save');
    await expectText(page, /Give it in PEM/);
    await fill(page, { 'CA certificate': ca_certificate });
    await press(page, 'Save');

    const row = rowsOf(page, 'SIEM destinations');
    await expect(row).toContainText('Up to date');
    await (await owner.enrolHost(clinic, 'reception')).report({ name: 'locker' });
    await expectText(page, /Splunk is failing.*403: Invalid token/);
    await expect(row).toContainText('2 events');
    await expectAccessible(page);

    await chooseFromMenu(page, 'Actions for Splunk', 'Change…');
    await fill(page, { Token: token });
    await press(page, 'Save');
    await expect(row).toContainText('Up to date');
    await chooseFromMenu(page, 'Actions for Splunk', 'Send a test event');
    await expectText(page, 'Splunk took the test event.');
    expect(splunk.indexed.map(({ event }) => event.metadata.event_code)).toEqual([
      'alert.opened',
      'incident.opened',
      'feed.test',
    ]);
  } finally {
    splunk.stop();
  }
});
