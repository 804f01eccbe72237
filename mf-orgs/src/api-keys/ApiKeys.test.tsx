import { anOrganization } from '@redoubt/shared-ui/testing';
import { fireEvent, screen } from '@testing-library/react';
import {
  choose,
  menuOf,
  openView,
  press,
  rowText,
  slowRoute,
  successes,
  type,
} from '../testing/screen';

const KEYS = '/organization/client/api_keys';

const aKey = (label: string, fields = {}) => ({
  entity_id: label.toLowerCase(),
  organization_id: 'client',
  label,
  status: 'active',
  scopes: ['enroll'],
  secret_prefix: 'rdt_1234',
  created_at: '2026-03-01T10:00:00Z',
  expires_at: null,
  last_used_at: null,
  parentId: null,
  children: [],
  revision: 1,
  ...fields,
});

async function open(routes = {}) {
  const host = await openView('api-keys', {
    [`GET ${KEYS}`]: () => [aKey('Fleet'), aKey('Siem')],
    ...routes,
  });
  await screen.findByText('Fleet');
  return host;
}

test.each(['viewer', 'analyst'])('the %s role is told that keys are for admins', async (role) => {
  await openView('api-keys', {}, [anOrganization({ role })]);
  expect(screen.getByText('This screen is for admins')).toBeInTheDocument();
  expect(screen.queryByText('New API key')).toBeNull();
});

test('an admin can add, edit, deactivate and delete', async () => {
  await open();
  expect(screen.getByText('New API key')).toBeInTheDocument();
  expect(menuOf('Fleet')).toEqual(['Edit', 'Deactivate', 'Delete']);
});

test('of two changes under way, a refusal rolls back only its own', async () => {
  const [deactivate, remove] = [slowRoute(), slowRoute()];
  const host = await open({ [`POST ${KEYS}`]: deactivate.route, [`DELETE ${KEYS}`]: remove.route });
  await choose('Fleet', 'Deactivate');
  await choose('Siem', 'Delete');
  await press('Delete');
  expect(deactivate.route).toHaveBeenCalledWith({ entity_id: 'fleet', status: 'inactive' });
  expect(remove.route).toHaveBeenCalledWith({ entity_id: 'siem' });
  expect([rowText('Fleet'), rowText('Siem')]).toEqual([
    expect.stringContaining('Inactive'),
    undefined,
  ]);

  await deactivate.refuse('No.');
  expect([rowText('Fleet'), rowText('Siem')]).toEqual([
    expect.stringContaining('Active'),
    undefined,
  ]);
  await remove.answer(null);
  expect(successes(host)).toEqual(['Siem was deleted.']);
});

test('a refused key reopens as it was typed, and shows its secret once it is accepted', async () => {
  const [refused, accepted] = [slowRoute(), slowRoute()];
  const create = jest
    .fn()
    .mockImplementationOnce(refused.route)
    .mockImplementationOnce(accepted.route);
  await open({ [`POST ${KEYS}`]: create });
  await press('New API key');
  type('Label', 'Backup');
  type('Last day', '2020-01-01');
  await press('Create');
  expect(rowText('Backup')).toBeDefined();

  await refused.refuse('expires_at: That is in the past', { field: 'expires_at' });
  expect(rowText('Backup')).toBeUndefined();
  expect(screen.getByLabelText('Label')).toHaveValue('Backup');
  expect(screen.getByLabelText('Last day')).toHaveValue('2020-01-01');
  expect(screen.getByLabelText('Last day')).toHaveAccessibleDescription(/That is in the past/);

  type('Last day', '');
  await press('Create');
  await accepted.answer(aKey('Backup', { secret: 'rdt_1234_whole' }));
  expect(screen.getByText('rdt_1234_whole')).toBeInTheDocument();
  await press('I have copied it');
  expect(screen.queryByText('rdt_1234_whole')).toBeNull();
});

test('choosing the manage scope warns of what it allows', async () => {
  await open();
  await press('New API key');
  expect(screen.queryByText(/like an admin's password/)).toBeNull();
  fireEvent.click(screen.getByLabelText(/^Manage/));
  expect(screen.getByRole('alert')).toHaveTextContent(/can invite admins/);
});

test('deleting a manage key offers to end what it set up', async () => {
  const remove = slowRoute();
  await open({
    [`GET ${KEYS}`]: () => [aKey('Fleet', { scopes: ['manage'] })],
    [`DELETE ${KEYS}`]: remove.route,
  });
  await choose('Fleet', 'Delete');
  fireEvent.click(screen.getByLabelText(/^Also end/));
  await press('Delete');
  expect(remove.route).toHaveBeenCalledWith({ entity_id: 'fleet', revoke_footprint: true });
});
