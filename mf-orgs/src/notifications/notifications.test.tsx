import type { ApiRequest } from '@redoubt/shared-contracts/host';
import { anOrganization, aUser, renderView, testHost } from '@redoubt/shared-ui/testing';
import { fireEvent, screen, waitFor } from '@testing-library/react';
import { outline } from '../outline';
import remote from '../remote';

const channel = {
  entity_id: 'channel',
  revision: 'first',
  kind: 'mail',
  label: 'On call',
  addresses: ['on-call@example.com'],
  variants: ['ransomware', 'wiper'],
  silent_agents: false,
  min_severity: 'low',
  all_customers: false,
  digest_minutes: 5,
  enabled: true,
  follows: 'alerts',
  incident_events: ['opened', 'closed'],
  escalation: [],
  header_names: [],
  template: '',
};

async function open({
  organization = {},
  view = 'notifications',
  stored = () => channel,
  save = (_request: ApiRequest): unknown => channel,
} = {}) {
  const user = aUser({ organizations: [anOrganization(organization)] });
  const host = testHost((request) => (request.method === 'PUT' ? save(request) : [stored()]), {
    user,
  });
  await renderView(remote, view, host);
  await screen.findByText(/^On call$|for analysts and admins$/);
  const saved = () =>
    host.request.mock.calls.filter(([{ method }]) => method === 'PUT').map(([{ body }]) => body);
  return { host, saved };
}

const click = (text: string) => fireEvent.click(screen.getByText(text));
const type = (label: string, value: string) =>
  fireEvent.change(screen.getByLabelText(label), { target: { value } });

function editChannel() {
  fireEvent.click(screen.getByLabelText('Actions for On call'));
  click('Change…');
}

test.each([
  ['/alerts/notifications', 'ransomware', '/alerts'],
  ['/wiper/alerts/notifications', 'wiper', '/wiper/alerts'],
])('%s exists where %s is on, and leads back to %s', async (path, variant, queue) => {
  const view = outline.views.find((each) => each.path === path);
  expect(view).toMatchObject({ variant, audience: 'member' });
  const { host } = await open({ view: view.id });
  expect(document.querySelector('h1')).toHaveTextContent(view.title);
  expect(screen.getByText('Back to the alerts')).toHaveAttribute('href', queue);
  expect(host.request.mock.calls.map(([request]) => request.path)).toEqual([
    '/organization/notification-preferences',
  ]);
});

const CONTROLS = ['On call', 'Add a channel', 'Test'];

test.each([
  ['viewer', []],
  ['analyst', ['On call']],
  ['admin', CONTROLS],
])('the role %s is shown %j', async (role, shown) => {
  await open({ organization: { role } });
  expect(CONTROLS.filter((text) => screen.queryByText(text))).toEqual(shown);
  expect(screen.queryByLabelText('Actions for On call') !== null).toBe(role === 'admin');
});

test("addresses can be pasted from a mail program, and a provider's channel covers its customers", async () => {
  const { saved } = await open({ organization: { organization_type: 'mssp' } });
  click('Add a channel');
  type('Addresses', '"Help, IT" <help@example.com>; night@example.com');
  fireEvent.click(screen.getByLabelText('Wiper alerts'));
  fireEvent.click(screen.getByLabelText('Agents that go silent'));
  click('Save');
  await waitFor(() => expect(screen.queryByText('Save')).toBeNull());
  expect(saved()).toMatchObject([
    {
      kind: 'mail',
      addresses: ['help@example.com', 'night@example.com'],
      variants: ['ransomware'],
      silent_agents: true,
      all_customers: true,
    },
  ]);
});

test('a wrong address and a wrong interval are named, and nothing is sent', async () => {
  const { saved } = await open();
  click('Add a channel');
  type('Addresses', 'help@example.com, night');
  type('Minutes between messages', '0');
  click('Save');
  await screen.findByText('"night" is not an address such as name@example.com.');
  expect(screen.getByText('From 1 to 1,440.')).toBeInTheDocument();
  expect(saved()).toEqual([]);
});

test("a refused webhook keeps its address, and a saved one's secret is shown once", async () => {
  const save = jest
    .fn()
    .mockRejectedValueOnce({ status: 400, field: 'url', message: 'It is not allowed.' })
    .mockResolvedValue({ ...channel, secret: 'whsec_example' });
  await open({ save });
  click('Add a channel');
  type('Kind', 'webhook');
  type('Address', 'https://hooks.example/a');
  click('Save');
  await screen.findByText('It is not allowed.');
  expect(screen.getByLabelText('Address')).toHaveValue('https://hooks.example/a');

  type('Address', 'https://hooks.example/b');
  click('Save');
  await screen.findByText('whsec_example');
  click('Done');
  expect(screen.queryByText('whsec_example')).toBeNull();
});

test('an edit sends only what was changed, with the revision that it started from', async () => {
  const { saved } = await open();
  editChannel();
  expect(screen.getByLabelText('Kind')).toBeDisabled();
  type('From severity', 'high');
  click('Save');
  await waitFor(() =>
    expect(saved()).toEqual([{ entity_id: 'channel', revision: 'first', min_severity: 'high' }]),
  );
});

test("after a colleague's edit, a second save adds this one's address to theirs", async () => {
  let stored = channel;
  const save = ({ body }: ApiRequest) =>
    body.revision === stored.revision
      ? stored
      : Promise.reject({ status: 409, code: 'edited_meanwhile', message: 'It has changed.' });
  const { saved } = await open({ stored: () => stored, save });
  editChannel();
  type('Addresses', 'on-call@example.com, mine@example.com');
  stored = {
    ...channel,
    revision: 'second',
    addresses: ['on-call@example.com', 'theirs@example.com'],
  };
  click('Save');
  await screen.findByText(/theirs@example\.com/);

  click('Save');
  await waitFor(() => expect(screen.queryByText('Save')).toBeNull());
  expect(saved().at(-1).revision).toBe('second');
  expect(saved().at(-1).addresses.toSorted()).toEqual([
    'mine@example.com',
    'on-call@example.com',
    'theirs@example.com',
  ]);
});
