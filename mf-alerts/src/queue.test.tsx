import { anOrganization, aUser, renderView, testHost } from '@redoubt/shared-ui/testing';
import { fireEvent, screen, waitFor } from '@testing-library/react';
import remote from './remote';

const group = {
  entity_id: 'group',
  organization_id: 'customer of the row',
  hostname: 'files-01',
  severity: 'high',
  rule: { title: 'Files turned random' },
  process_name: 'openssl',
  attribution: 'probable',
  count: 3,
  file_count: 1200,
  last_seen: '2026-01-01T00:00:00Z',
  dismissed: false,
};

async function openQueue(role: string) {
  const user = aUser({
    organizations: [
      anOrganization({ role }),
      anOrganization({ role, entity_id: group.organization_id }),
    ],
  });
  const answers = {
    paginated: [group],
    count: { total: 1 },
    'dismiss-multiple': { entity_ids: ['group'] },
  };
  const host = testHost(({ path }) => answers[path.split('/').at(-1)] ?? [], { user });
  await renderView(remote, 'alerts', host);
  await screen.findByText('files-01');
  return host;
}

test("a dismissal goes to the row's organization, and covers only the findings that were seen", async () => {
  const host = await openQueue('analyst');
  fireEvent.click(screen.getByText('Dismiss'));
  expect(screen.queryByText('files-01')).toBeNull();
  await waitFor(() => expect(host.notify).toHaveBeenCalled());
  expect(host.request).toHaveBeenCalledWith(
    expect.objectContaining({
      path: '/alerts/dismiss-multiple',
      organization: 'customer of the row',
      body: { entity_ids: ['group'], seen_counts: { group: 3 } },
    }),
  );
});

test('a viewer sees the row, with its guess marked, and is offered no action', async () => {
  await openQueue('viewer');
  expect(screen.getByText('files-01').closest('tr')).toHaveTextContent(
    /High.*openssl probable.*1,200/,
  );
  expect(screen.queryByText('Dismiss')).toBeNull();
});
