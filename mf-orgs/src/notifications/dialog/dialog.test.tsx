import type { ApiRequest } from '@redoubt/shared-contracts/host';
import { renderView, testHost } from '@redoubt/shared-ui/testing';
import { fireEvent, screen, waitFor, within } from '@testing-library/react';
import remote from '../../remote';
import { NEW_CHANNEL } from '../channel-values';

const aChannel = (label: string, fields = {}) => ({
  ...NEW_CHANNEL,
  entity_id: label.toLowerCase(),
  revision: 1,
  label,
  enabled: true,
  addresses: [`${label.toLowerCase()}@example.com`],
  url_host: null,
  escalation: [],
  header_names: [],
  ...fields,
});
const after = (after_minutes: number, channel_id: string) => ({ after_minutes, channel_id });
const MANAGER = aChannel('Manager', { follows: 'escalations' });
const DIRECTOR = aChannel('Director', { follows: 'escalations' });
const DESK = aChannel('Desk', { follows: 'incidents', escalation: [after(10, 'manager')] });
const HOOK = aChannel('Hook', {
  kind: 'webhook',
  addresses: [],
  url_host: 'hooks.example',
  header_names: ['Authorization', 'X-Team', 'X-Old'],
});

/** `channels` can be changed meanwhile, as by a colleague. */
async function open(channels: object[], answer = (_request: ApiRequest): unknown => ({})) {
  const host = testHost((request) =>
    (request.method ?? 'GET') === 'GET' ? [...channels] : answer(request),
  );
  await renderView(remote, 'notifications', host);
  await screen.findAllByText(/^Test$|^No channel is set up$/);
  const bodies = (method: string) =>
    host.request.mock.calls.flatMap(([request]) => (request.method === method ? request.body : []));
  async function save() {
    click('Save');
    await waitFor(() => expect(screen.queryByText('Save')).toBeNull());
    return bodies('PUT').at(-1);
  }
  return { bodies, save };
}

const click = (text: string) => fireEvent.click(screen.getByText(text));
const press = (label: string) => fireEvent.click(screen.getByLabelText(label));
function fill(fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields))
    fireEvent.change(screen.getByLabelText(label), { target: { value } });
}
function edit(name: string) {
  press(`Actions for ${name}`);
  click('Change…');
}
async function refusedWith(message: string) {
  click('Save');
  await screen.findByText(message);
}
const conflicting = ({ body }: ApiRequest) =>
  body.revision === 2
    ? {}
    : Promise.reject({ status: 409, code: 'edited_meanwhile', message: 'It has changed.' });

test('the list says what each follows, where it escalates, and which is never reached', async () => {
  const steps = [after(10, 'manager'), after(30, 'desk')];
  await open([{ ...DESK, escalation: steps }, { ...MANAGER, enabled: false }, DIRECTOR]);
  const [desk, manager, director] = document.querySelectorAll('tbody tr');
  expect(desk).toHaveTextContent('ransomware and wiper incidents');
  expect(desk).toHaveTextContent('Manager (paused) after 10 min, then a reminder after 30 min');
  expect(manager).toHaveTextContent(/escalated to it.*a step of Desk/);
  expect(director).toHaveTextContent('Nothing leads here');
});

describe('an escalation', () => {
  test('is checked step by step, and sent in its order', async () => {
    const { save, bodies } = await open([DESK, MANAGER, DIRECTOR]);
    edit('Desk');
    click('Add a step');
    expect(screen.getByLabelText('Minutes before step 2')).toHaveFocus();
    await refusedWith('Choose the channel of step 2.');
    fill({ 'Channel of step 2': 'director', 'Minutes before step 2': '1.5' });
    await refusedWith('Enter the minutes of step 2, from 1 to 1,440.');
    expect(bodies('PUT')).toEqual([]);

    fill({ 'Minutes before step 2': '20' });
    click('Add a step');
    fill({ 'Channel of step 3': 'desk' });
    press('Remove step 1');
    expect(await save()).toEqual({
      entity_id: 'desk',
      revision: 1,
      escalation: [after(20, 'director'), after(15, 'desk')],
    });
  });

  test('ends with following incidents, and keeps the choices that are hidden', async () => {
    const { save } = await open([DESK, MANAGER]);
    edit('Desk');
    fill({ Follows: 'escalations' });
    press('Agents that go silent');
    expect(await save()).toMatchObject({
      follows: 'escalations',
      escalation: [],
      variants: ['ransomware', 'wiper'],
      silent_agents: true,
    });
  });

  test("shows the server's refusal at its steps, which stay", async () => {
    const message = 'The channel of step 1 was not found.';
    await open([DESK, MANAGER], () =>
      Promise.reject({ status: 400, field: 'escalation', message }),
    );
    edit('Desk');
    fill({ 'Minutes before step 1': '7' });
    await refusedWith(message);
    const steps = screen.getByLabelText('Minutes before step 1').closest('fieldset');
    expect(within(steps).getByText(message)).toBeInTheDocument();
    expect(screen.getByLabelText('Minutes before step 1')).toHaveValue('7');
  });

  test('that a colleague changed is shown, and then replaced whole', async () => {
    const channels = [DESK, MANAGER, DIRECTOR];
    const { save } = await open(channels, conflicting);
    edit('Desk');
    fill({ 'Minutes before step 1': '5' });
    channels[0] = { ...DESK, revision: 2, escalation: [after(20, 'director')] };
    await refusedWith('Director after 20 min');
    expect((await save()).escalation).toEqual([after(5, 'manager')]);
  });
});

describe('PagerDuty', () => {
  const KEY = 'a'.repeat(32);
  const PAGER = aChannel('Pager', {
    kind: 'pagerduty',
    follows: 'incidents',
    addresses: [],
    url_host: 'events.eu.pagerduty.com',
  });

  test('follows incidents, in the chosen region', async () => {
    const { save } = await open([]);
    click('Add a channel');
    fill({ Kind: 'pagerduty', 'Integration key': ` ${KEY} `, Region: 'other' });
    await refusedWith('Enter the address, or choose a region.');
    fill({ Region: 'eu' });
    press('Spreading');
    const body = await save();
    expect(body).toMatchObject({
      follows: 'incidents',
      routing_key: KEY,
      url: 'https://events.eu.pagerduty.com/v2/enqueue',
    });
    expect(body.incident_events).toHaveLength(5);
    expect(body.incident_events).not.toContain('spreading');
  });

  test('keeps its key and region through an edit', async () => {
    const { save } = await open([PAGER]);
    edit('Pager');
    expect(screen.getByLabelText('Region')).toHaveValue('eu');
    fill({ Name: 'Night' });
    expect(await save()).toEqual({ entity_id: 'pager', revision: 1, label: 'Night' });
  });

  test('is tested only after a warning that it pages someone', async () => {
    const { bodies } = await open([PAGER], () => ({ status: 'sent', sent_to: [] }));
    click('Test');
    expect(bodies('POST')).toEqual([]);
    click('Send the test');
    await waitFor(() => expect(bodies('POST')).toEqual([{ entity_id: 'pager' }]));
  });
});

describe("a webhook's headers", () => {
  test('are kept, replaced, removed and added', async () => {
    const { save } = await open([HOOK]);
    edit('Hook');
    fill({ 'Value of header 2': 'blue' });
    press('Remove header 3');
    click('Add a header');
    fill({ 'Name of header 3': 'x-team' });
    await refusedWith('x-team is there twice.');
    fill({ 'Name of header 3': 'X-New' });
    await refusedWith('Enter the value of X-New.');
    fill({ 'Value of header 3': 'new' });
    expect((await save()).headers).toEqual([
      { name: 'Authorization' },
      { name: 'X-Team', value: 'blue' },
      { name: 'X-New', value: 'new' },
    ]);
  });

  test("are merged with a colleague's", async () => {
    const channels = [{ ...HOOK, header_names: [] }];
    const { save } = await open(channels, conflicting);
    edit('Hook');
    click('Add a header');
    fill({ 'Name of header 1': 'Authorization', 'Value of header 1': 'mine' });
    channels[0] = { ...HOOK, revision: 2, header_names: ['authorization', 'X-Theirs'] };
    await refusedWith('authorization, X-Theirs');
    expect((await save()).headers).toEqual([
      { name: 'Authorization', value: 'mine' },
      { name: 'X-Theirs' },
    ]);
  });
});

test('a template is previewed at each pause in typing, and the standard body clears it', async () => {
  const values = { data: { items: [{ hostname: 'files-01' }] } };
  const preview = ({ body: { template, sample } }: ApiRequest) =>
    template === '{'
      ? { values, body: null, error: 'It is not JSON.', unknown_names: [] }
      : { values, body: `${sample} ${template}`, error: null, unknown_names: ['data.typo'] };
  const { bodies, save } = await open([{ ...HOOK, template: '[1]' }], preview);
  edit('Hook');
  await screen.findByText('alert [1]');
  expect(screen.getByText(/come out empty: data\.typo/)).toBeInTheDocument();
  expect(screen.getByText('data.items[0].hostname: "files-01"')).toBeInTheDocument();

  fill({ Template: '{"' });
  fill({ Template: '{' });
  await screen.findByText('It is not JSON.');
  expect(bodies('POST').map(({ template }) => template)).toEqual(['[1]', '{']);
  fill({ Template: '[2]', Follows: 'incidents', 'Sample message': 'incident.closed' });
  await screen.findByText('incident.closed [2]');

  fill({ Body: 'standard' });
  expect(await save()).toMatchObject({ template: '' });
});
