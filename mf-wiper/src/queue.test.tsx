import { forVariant } from '@redoubt/shared-screens/data';
import { anAlert } from '@redoubt/shared-screens/testing';
import {
  alertColumns,
  AlertQueue,
  alertTabs,
  drawerActions,
  type QueueDefinition,
} from '@redoubt/shared-screens/triage';
import { Button, defineRemote } from '@redoubt/shared-ui';
import { anOrganization, aUser, renderView, testHost } from '@redoubt/shared-ui/testing';
import { Dialog, queryCache } from '@redoubt/shared-ui/workbench';
import { fireEvent, screen, waitFor, within } from '@testing-library/react';
import { queue } from './queue';
import { WIPER } from './variant';

/** What this remote's team could change in `queue.tsx` alone. */
const changed: QueueDefinition = {
  ...queue,
  wording: { ...queue.wording, drillNotice: 'No disk was wiped.', dismissed: 'archived' },
  columns: [
    { id: 'disk', header: 'Disk', width: 80, cell: ({ hostname }) => `disk of ${hostname}` },
    { ...alertColumns.host, header: 'Machine' },
    alertColumns.severity,
  ],
  drawer: {
    tabs: [
      alertTabs.overview,
      {
        id: 'backups',
        label: 'Backups',
        sections: [({ group }) => `Backups of ${group.hostname}`],
      },
    ],
    actions: [
      {
        label: 'Restore…',
        run: ({ hostname }, { alertActions }) =>
          alertActions.openDialog({
            kind: 'custom',
            render: (onClose) => (
              <Dialog
                title={`Restore ${hostname}`}
                onClose={onClose}
                actions={<Button onClick={onClose}>Done</Button>}
              >
                From last night's backup.
              </Dialog>
            ),
          }),
      },
      { ...drawerActions.dismiss, label: 'Archive' },
    ],
  },
};

async function openDrawer(definition: QueueDefinition, role = 'analyst') {
  const alert = anAlert('files-01', { drill: true });
  const answers = {
    '/wiper/alerts/grouped/paginated': [alert],
    '/wiper/alerts/grouped/files-01': alert,
    '/wiper/alerts/dismiss-multiple': { entity_ids: ['files-01'] },
  };
  const user = aUser({ organizations: [anOrganization({ role })] });
  const host = testHost(
    ({ path }) => answers[path] ?? (path.endsWith('/count') ? { total: 0 } : []),
    { user },
  );
  const views = { alerts: async () => forVariant(WIPER, <AlertQueue definition={definition} />) };
  await renderView(defineRemote({ views, api: queryCache }), 'alerts', host, '/?open=files-01');
  await screen.findByText('Why it fired');
  await screen.findByRole('table', { name: 'Alerts' });
  return { host, drawer: within(screen.getByLabelText('Alert details')) };
}

const headers = () =>
  screen
    .getAllByRole('columnheader')
    .map((cell) => cell.textContent)
    .join(' ');

test('the remote adds, drops, renames and reorders columns', async () => {
  await openDrawer(changed);
  expect(headers()).toMatch(/Disk Machine Severity$/);
  expect(screen.getByText('disk of files-01')).toBeInTheDocument();
});

test("the drawer has the remote's tabs, and no others", async () => {
  const { drawer } = await openDrawer(changed);
  expect(drawer.getAllByRole('tab').map((tab) => tab.getAttribute('value'))).toEqual([
    'overview',
    'backups',
  ]);
  fireEvent.click(drawer.getByRole('tab', { name: 'Backups' }));
  expect(drawer.getByText('Backups of files-01')).toBeInTheDocument();
});

test("the remote's action opens the remote's dialog, and a dropped action is gone", async () => {
  const { drawer } = await openDrawer(changed);
  expect(drawer.queryByText('Assign…')).toBeNull();
  fireEvent.click(drawer.getByText('Restore…'));
  expect(screen.getByText('Restore files-01')).toBeInTheDocument();
  fireEvent.click(screen.getByText('Done'));
  expect(screen.queryByText('Restore files-01')).toBeNull();
});

test("a viewer is not offered the remote's action", async () => {
  const { drawer } = await openDrawer(changed, 'viewer');
  expect(drawer.queryByText('Restore…')).toBeNull();
});

test("the remote's wording reaches the drawer and the toasts", async () => {
  const { host, drawer } = await openDrawer(changed);
  expect(drawer.getByText('No disk was wiped.')).toBeInTheDocument();
  fireEvent.click(drawer.getByText('Archive'));
  await waitFor(() =>
    expect(host.notify.mock.lastCall?.[0].message).toBe('The alert on files-01 was archived.'),
  );
});

test('the queue as shipped has none of these changes', async () => {
  const { drawer } = await openDrawer(queue);
  expect(headers()).toMatch(/Severity Host Process Rule Folder Files Assigned Last seen Action$/);
  expect(drawer.getByText(/^This is a drill\./)).toBeInTheDocument();
  expect(drawer.getByText('Dismiss alert')).toBeInTheDocument();
});
