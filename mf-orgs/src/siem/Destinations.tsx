import { DatabaseArrowRightRegular } from '@fluentui/react-icons/svg/database-arrow-right';
import type { FeedDestination } from '@redoubt/shared-contracts/feed-destinations';
import { EmptyState, ignoreReportedError, useHost, useOrganization } from '@redoubt/shared-ui';
import {
  ConfirmDialog,
  DataTable,
  MenuItem,
  plural,
  RowMenu,
  useChange,
  useRead,
  type Column,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { DESTINATION_COLUMNS } from './destination-columns';
import { DESTINATIONS } from './destination-values';
import { DestinationDialog } from './DestinationDialog';
import { DestinationProblems } from './DestinationProblems';

/** Progress sends no live event. */
const REFRESH_MS = 3000;

interface DestinationsProps {
  isAdding: boolean;
  onAddingEnded: () => void;
}

export function Destinations({ isAdding, onAddingEnded }: DestinationsProps): ReactElement {
  const { name, role } = useOrganization();
  const { notify } = useHost();
  const source = useRead({ path: DESTINATIONS }, ['notification'], { everyMs: REFRESH_MS });
  const change = useChange('notification');
  const [editing, setEditing] = useState<FeedDestination>();
  const [removing, setRemoving] = useState<FeedDestination>();

  async function test({ entity_id, label }: FeedDestination): Promise<void> {
    notify({ kind: 'info', message: `Sending a test event to ${label}…` });
    const { delivered, detail } = await change({
      path: `${DESTINATIONS}/test`,
      body: { entity_id },
    });
    notify(
      delivered
        ? { kind: 'success', message: `${label} took the test event.` }
        : { kind: 'error', message: `The test event was not delivered. ${detail}.` },
    );
  }
  const toggle = ({ entity_id, enabled }: FeedDestination): Promise<unknown> =>
    change({ method: 'PUT', path: DESTINATIONS, body: { entity_id, enabled: !enabled } });

  const menu: Column<FeedDestination> = {
    id: 'actions',
    header: 'Actions',
    width: 48,
    unlabelled: true,
    cell: (row) => (
      <RowMenu name={row.label}>
        <MenuItem onClick={() => void test(row).catch(ignoreReportedError)}>
          Send a test event
        </MenuItem>
        <MenuItem onClick={() => setEditing(row)}>Change…</MenuItem>
        <MenuItem onClick={() => void toggle(row).catch(ignoreReportedError)}>
          {row.enabled ? 'Pause' : 'Turn on'}
        </MenuItem>
        <MenuItem onClick={() => setRemoving(row)}>Remove…</MenuItem>
      </RowMenu>
    ),
  };
  const isAdmin = role === 'admin';
  return (
    <>
      {source.data?.map((row) => (
        <DestinationProblems key={row.entity_id} destination={row} />
      ))}
      <DataTable
        label="SIEM destinations"
        columns={isAdmin ? [...DESTINATION_COLUMNS, menu] : DESTINATION_COLUMNS}
        rows={source.data}
        source={source}
        empty={
          <EmptyState icon={<DatabaseArrowRightRegular />} title="No SIEM gets the events">
            {isAdmin ? 'Add' : 'An admin can add'} Splunk or a syslog receiver, to send it all that
            happens to the alerts, incidents and commands of {name}.
          </EmptyState>
        }
      />
      {isAdding && <DestinationDialog onClose={onAddingEnded} />}
      {editing && <DestinationDialog destination={editing} onClose={() => setEditing(undefined)} />}
      {removing && (
        <ConfirmDialog
          title={`Remove ${removing.label}?`}
          confirmLabel="Remove"
          onConfirm={() =>
            change({
              method: 'DELETE',
              path: DESTINATIONS,
              body: { entity_id: removing.entity_id },
            })
          }
          onClose={() => setRemoving(undefined)}
        >
          {removing.address} will get no more events of {name}
          {removing.lag.events_behind > 0 &&
            `, nor the ${plural(removing.lag.events_behind, 'event')} now waiting`}
          . To keep its place in the feed, pause it instead.
        </ConfirmDialog>
      )}
    </>
  );
}
