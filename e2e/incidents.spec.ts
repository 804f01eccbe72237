import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { ENCRYPT } from '../agent/src/testing/scratch';
import {
  asSysmon,
  deletions,
  jsonLines,
  replacements,
  started,
} from '../server/src/intake/shipped-logs/testing/logs';
import { expect, test } from './fixtures';
import {
  expectAccessible,
  expectHeading,
  fillSignIn,
  goTo,
  holdToast,
  openSignedIn,
  press,
  rowsOf,
} from './page-actions';
import { watchPage } from './watch-page';
import type { Api } from './world/api';
import { AGENT, filesIn, writeDocuments } from './world/documents';
import { ROOT, type World } from './world/world';

const MINUTE = 60_000;
const TOOL = { pid: 4100, image: 'C:\\Users\\Public\\sample-tool.exe' };

/** It acts only on the scratch folders below where it is started, and then stays alive. */
const SCRIPT = `#!/bin/sh
for file in reports/*.txt; do
  ${ENCRYPT} -in "$file" -out "$file.enc" && rm "$file"
done
echo Finished
sleep 200
`;

/** A shell under the name of an upload tool, whose script `copy` only waits. */
const FAKE_UPLOAD = `cd "$(mktemp -dp .)"; cp /bin/sh rclone; echo 'sleep 2' > copy; ./rclone copy reports offsite:all; echo Finished`;

const section = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const banner = (page: Page) => page.getByRole('link', { name: /not acknowledged$/ });

/** Tabs to it, as a user without a pointer must, and presses the key. */
async function byKeyboard(page: Page, target: Locator, key = 'Enter') {
  const element = await target.elementHandle();
  const isBehind = await element.evaluate(
    (it) =>
      !!(document.activeElement.compareDocumentPosition(it) & Node.DOCUMENT_POSITION_PRECEDING),
  );
  for (
    let presses = 0;
    !(await element.evaluate((it) => it === document.activeElement));
    presses++
  ) {
    expect(presses).toBeLessThan(80);
    await page.keyboard.press(isBehind ? 'Shift+Tab' : 'Tab');
  }
  await page.keyboard.press(key);
}

async function keyFor(api: Api, scope: string) {
  return (
    await api.call('POST', `/organization/${api.organization}/api_keys`, {
      label: scope,
      scopes: [scope],
    })
  ).secret;
}

async function shipper(world: World, api: Api) {
  const authorization = `Bearer ${await keyFor(api, 'ingest')}`;
  return async (events: Parameters<typeof asSysmon>[0][]) => {
    const body = jsonLines(events.map(asSysmon));
    const answer = await fetch(`${world.url}/api/ingest/sysmon`, {
      method: 'POST',
      headers: { authorization },
      body,
    });
    expect(answer.status).toBe(200);
  };
}

async function realHost(world: World, api: Api, name: string) {
  const home = fs.mkdtempSync(join(world.home, 'host-'));
  const [documents, script] = [join(home, 'documents'), join(home, 'sample-tool')];
  writeDocuments(documents);
  fs.writeFileSync(script, SCRIPT, { mode: 0o700 });
  const before = filesIn(documents);
  const agent = world.run(
    `exec timeout 240 ${AGENT} run --server ${world.url} --watch '${documents}' --state-dir '${home}/state'`,
    {
      REDOUBT_AGENT_KEY: await keyFor(api, 'enroll'),
    },
  );
  const unnamed = async () =>
    (await api.call('GET', '/agents')).filter((each) => !each.name && each.copies?.state === 'on');
  await expect.poll(unnamed).toHaveLength(1);
  await api.call('PUT', '/agents', { entity_id: (await unnamed())[0].entity_id, name });
  return { agent, documents, before, attack: () => world.run(`exec '${script}'`, {}, documents) };
}

test('an outbreak goes from the banner through containment and restore to the report, by keyboard', async ({
  page,
  world,
  owner,
  member,
}) => {
  // Only root can suspend and keep copies, and CI runs as root.
  test.skip(!process.env.CI && process.getuid() !== 0);
  test.slow();
  const provider = await owner.createOrganization('Provider', { organization_type: 'mssp' });
  await owner.in(provider).call('PUT', '/organization/brand', { product_name: 'Watchtower' });
  const client = await owner.createOrganization('Client', { managed_by: provider.entity_id });
  const api = owner.in(client);
  const servers = [await realHost(world, api, 'files-01'), await realHost(world, api, 'files-02')];
  const ship = await shipper(world, api);
  const problems = watchPage(page);
  const dialog = page.getByRole('dialog');
  const next = section(page, 'What to do next');
  const button = (name: string | RegExp, within: Page | Locator = page) =>
    within.getByRole('button', { name, exact: true });
  const analyst = await member(provider, 'analyst');
  await openSignedIn(page, `${world.url}/users?org=${provider.entity_id}`, analyst);
  await expect(banner(page)).toBeHidden();
  const scripts = [];

  await test.step('twelve hosts are one incident, whose first host is the last to report', async () => {
    const began = Date.now() - 12 * MINUTE;
    for (let n = 10; n >= 1; n--) {
      const on = { host: `WS-${n}`, at: began + n * MINUTE };
      await ship([
        started('sample-tool.exe --all', {
          ...on,
          ...TOOL,
          parent: { pid: 900, image: 'C:\\Windows\\System32\\cmd.exe' },
        }),
        ...replacements(7, { ...on, ...TOOL }),
        ...(n % 2
          ? deletions(40, { ...on, pid: 4200, image: 'C:\\Users\\Public\\eraser.exe' }).map(
              (each) => ({ ...each, target: each.target.replace('Report', 'Letter') }),
            )
          : []),
      ]);
    }
    const word = { pid: 800, image: 'C:\\Office\\WINWORD.EXE' };
    await ship([
      started('cmd.exe /c statement.cmd', {
        host: 'WS-1',
        at: began - 180 * MINUTE,
        pid: 900,
        image: 'C:\\Windows\\System32\\cmd.exe',
        parent: word,
      }),
    ]);
    await world.run(FAKE_UPLOAD, {}, world.home).prints(/Finished/);
    for (const server of servers) {
      scripts.push(server.attack());
      await scripts.at(-1).prints(/Finished/);
    }
    await (
      await owner.enrolHost(client, 'backup-01')
    ).report({ name: 'restic', parents: [{ name: 'bash' }, { name: 'cron' }] });

    await expect(banner(page)).toHaveText(
      `Critical incident at ${client.name}, on 12 hosts: not acknowledged`,
    );
    await byKeyboard(page, banner(page));
    await expectHeading(page, '#1 sample-tool.exe on 12 hosts');
    await expect(section(page, 'What is happening')).toContainText(
      /OFFICE\\clerk, with 330 files damaged\. It was first seen on WS-1,/,
    );
    await expect(section(page, 'Is it still spreading?')).toContainText('Yes.');
    await expect(page.getByRole('img', { name: 'Timeline of 12 hosts' })).toContainText(
      'WS-1first',
    );
    await expect(page.getByRole('list', { name: 'Process tree' })).toContainText(
      /WINWORD.*statement\.cmd.*Office program started a shell.*sample-tool\.exe --all/,
    );
    await expect(section(page, 'Why it is one incident')).toContainText(
      /Same program: sample-tool.*on 12 hosts.*Same account: OFFICE\\clerk/,
    );
    await expectAccessible(page);
  });

  await test.step('one confirmation suspends both real processes, and lists the hosts that it cannot reach', async () => {
    await byKeyboard(page, button('Contain…', next));
    await expect(dialog).toContainText(
      /suspends 2 processes on files-01, files-02.*cannot contain 10 hosts.*WS-1, WS-2.*monitor-only/,
    );
    await byKeyboard(page, button('Contain 2 hosts', dialog));
    await expect(rowsOf(page, 'Hosts').filter({ hasText: 'Suspended' })).toHaveText([
      /files-01/,
      /files-02/,
    ]);
    for (const { child } of scripts)
      expect(fs.readFileSync(`/proc/${child.pid}/stat`, 'utf8')).toMatch(/\) T /);
    await expect(banner(page)).toBeHidden();

    await byKeyboard(page, button('Go to the checklist', next));
    await byKeyboard(page, page.getByRole('checkbox', { name: 'WS-1 is contained' }), 'Space');
    await byKeyboard(page, button('Tick 9 hosts as contained by hand'));
    await expect(section(page, 'Is it still spreading?')).toContainText(
      'Every known host is contained',
    );
  });

  await test.step('Restore brings back every file of both', async () => {
    await byKeyboard(page, button('Restore…', next));
    await byKeyboard(page, button('Restore 60 files', dialog));
    await expect(rowsOf(page, 'Hosts').filter({ hasText: '30 of 30 restored' })).toHaveCount(2);
    await expect(next).toContainText('Restore 10 hosts from backup');
    for (const { documents, before } of servers) expect(filesIn(documents)).toEqual(before);
    await byKeyboard(page, button('Tick 10 hosts as restored by hand'));
  });

  await test.step('it is closed, and the report and its evidence follow', async () => {
    await byKeyboard(page, button('Close with a verdict…', next));
    await byKeyboard(page, dialog.getByLabel('Verdict'), 'ArrowDown');
    await byKeyboard(page, button('Close the incident', dialog));
    await byKeyboard(page, button('Open the report', next));
    const report = page.getByRole('article', { name: 'Report' });
    await expect(report).toContainText(
      /Watchtower.*Hosts12Files damaged330Restored and verified60.*True positive.*could not see.*no agent/,
    );
    await expect(report.getByRole('table', { name: 'Actions' })).toContainText(
      /Sample analyst.*suspend 2 processes.*restore the files of 2 hosts/,
    );
    await expect(report).toContainText(/files-01.*rclone copy reports offsite:all/);
    // The scripts descend from the test runner, so the report gives paths in the checkout.
    expect((await report.textContent()).replaceAll(ROOT, '')).not.toMatch(/redoubt(?!-e2e)/i);
    await expectAccessible(page);

    const download = page.waitForEvent('download');
    await byKeyboard(page, button('Download the evidence'));
    const cwd = fs.mkdtempSync(join(world.home, 'evidence-'));
    execFileSync('unzip', ['-q', await (await download).path()], { cwd });
    expect(
      execFileSync('sha256sum', ['--check', 'SHA256SUMS'], { cwd, encoding: 'utf8' }),
    ).toContain('files.csv: OK');
  });

  await goTo(page, /^Incidents/);
  await expect(rowsOf(page, 'Incidents')).toHaveText([
    /restic on backup-01.*New.*left to acknowledge/,
  ]);
  for (const running of [...scripts, ...servers.map(({ agent }) => agent)]) await running.stop();
  expect(problems).toEqual([]);
});

test("two analysts see each other's work, and closing leaves open what neither has seen", async ({
  page,
  otherBrowser,
  world,
  owner,
  member,
}) => {
  const client = await owner.createOrganization('Client');
  const hosts = [
    await owner.enrolHost(client, 'files-01'),
    await owner.enrolHost(client, 'files-02'),
  ];
  for (const host of hosts)
    await host.report({ name: 'locker', severity: 'critical', pid: 7, start_time: '1' });
  const dialog = page.getByRole('dialog');
  await openSignedIn(page, `${world.url}/alerts?org=${client.entity_id}`);
  await openSignedIn(
    otherBrowser,
    `${world.url}/incidents?org=${client.entity_id}`,
    await member(client, 'analyst'),
  );
  await rowsOf(otherBrowser, 'Incidents').click();

  await test.step("a live alert's primary action contains its whole incident", async () => {
    await rowsOf(page, 'Alerts').getByText('files-01').click();
    await press(page, 'Contain…');
    await expect(dialog).toContainText('This alert is part of locker on 2 hosts');
    await press(page, 'Contain 2 hosts');
    await expect(rowsOf(otherBrowser, 'Hosts')).toHaveText([/Containing…/, /Containing…/]);
    await expect(banner(otherBrowser)).toBeHidden();
    await page.getByRole('link', { name: /^incident #1/ }).click();
  });

  await test.step('a summary is not replaced unseen', async () => {
    for (const [each, text] of [
      [page, 'Mine'],
      [otherBrowser, 'Theirs'],
    ] as const) {
      await press(each, 'Write a summary…');
      await each.getByRole('textbox', { name: 'Summary' }).fill(text);
    }
    await press(otherBrowser, 'Save');
    await expect(dialog).toContainText(/Sample analyst has just changed it to:\s*Theirs/);
    await press(page, 'Replace theirs');
    await expect(section(otherBrowser, 'Handover')).toContainText('Mine');
  });

  await test.step('a host is split off, and merged again', async () => {
    await press(page, 'More');
    await page.getByRole('menuitem', { name: 'Split hosts off…' }).click();
    await dialog.getByLabel('files-02').check();
    await press(page, 'Split 1 host off');
    await expectHeading(otherBrowser, '#1 locker on files-01');
    await press(page, 'More');
    await page.getByRole('menuitem', { name: 'Merge with others…' }).click();
    await dialog.getByLabel('#2 locker on files-02').check();
    await press(page, 'Merge 1 incident');
    for (const each of [page, otherBrowser]) await expectHeading(each, '#1 locker on 2 hosts');
  });

  await press(page, 'Close…');
  await expect(dialog).toContainText('This dismisses 2 alerts');
  await hosts[0].report('latecomer');
  await expect(section(otherBrowser, 'What is happening')).toContainText('3 alerts');
  await dialog.getByLabel('Verdict').selectOption('True positive');
  await press(page, 'Close the incident');
  await expect(
    page
      .getByText(
        'Dismissed 2 alerts. 1 alert arrived or grew meanwhile, so incident #1 stays open.',
      )
      .first(),
  ).toBeVisible();
  await holdToast(page, 'Undo');
  await press(page, 'Undo');
  await expect.poll(() => owner.in(client).call('GET', '/alerts/count')).toEqual({ total: 3 });
});

test('wrong clocks, missing and circular parents, and markup in names give a sensible page on a phone', async ({
  page,
  world,
  owner,
}) => {
  const client = await owner.createOrganization('Client');
  const ship = await shipper(world, owner.in(client));
  const image = 'C:\\<img src=x onerror=alert(1)>\u202e.exe';
  const now = Date.now();
  const [a, b] = [
    { pid: 10, image },
    { pid: 11, image: 'C:\\b.exe' },
  ];
  const on = (host: string, at: number) => ({ host, at, ...a });
  await ship([
    started('b', { ...on('circle', now - 9 * MINUTE), ...b, parent: a }),
    started('</svg><b>a</b>', { ...on('circle', now - 9 * MINUTE), parent: b }),
    ...replacements(7, on('circle', now - 5 * MINUTE)),
    ...replacements(7, on('past', Date.UTC(2001, 0))),
    ...replacements(7, on('future', Date.UTC(2090, 0))),
  ]);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: 'dark' });
  const problems = watchPage(page);
  await page.goto(`${world.url}/incidents?org=${client.entity_id}`);
  await fillSignIn(page);
  await rowsOf(page, 'Incidents').click();

  await expect(section(page, 'What is happening')).toContainText(
    /<img src=x onerror=alert\(1\)>\\u\{202e\}\.exe.*first seen on circle, and reached the last host 5 min later/,
  );
  await expect(page.getByRole('img', { name: 'Timeline of 3 hosts' })).toContainText(
    'pastwrong clock',
  );
  const tree = page.getByRole('list', { name: 'Process tree' });
  await expect(tree).toContainText(/one of its children as its parent.*b\.exe.*<\/svg><b>a<\/b>/);
  await expect(tree.getByRole('listitem')).toHaveCount(2);
  await page.getByRole('button', { name: 'past' }).click();
  await expect(tree).toContainText('Its parent is not known.');
  await expectAccessible(page);
  expect(
    await page.locator('main > section').evaluate((it) => it.scrollWidth - it.clientWidth),
  ).toBe(0);

  await page.getByRole('link', { name: 'Report' }).click();
  await expect(page.getByRole('article', { name: 'Report' })).toContainText(
    /<img src=x.*clock was too far off.*past/,
  );
  await expect(page.locator('main img')).toHaveCount(0);
  expect(problems).toEqual([]);
});
