import { HistoryRegular } from '@fluentui/react-icons/svg/history';
import type { AuditEntry, LogType } from '@redoubt/shared-contracts/audit';
import { LOG_TYPE_LABELS } from '@redoubt/shared-contracts/audit-labels';
import { LIVE_KINDS } from '@redoubt/shared-contracts/live';
import {
  ExportButton,
  ScopeSelect,
  useOpenRow,
  usePaged,
  useScope,
} from '@redoubt/shared-screens/data';
import { customerColumn, whole } from '@redoubt/shared-screens/lists';
import { EmptyState } from '@redoubt/shared-ui';
import {
  DataTable,
  FilterBar,
  Page,
  Pager,
  printable,
  Time,
  useList,
  WithDrawer,
  type Column,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { EntryDrawer } from './EntryDrawer';
import { inWords, subjectOf } from './wording';

const FILTERS: Filter[] = [
  { type: 'dates', key: 'at', label: 'When' },
  { type: 'text', key: 'user_name', label: 'Who' },
  { type: 'text', key: 'ip_address', label: 'Address' },
  {
    type: 'select',
    key: 'log_type',
    label: 'Type',
    options: Object.entries(LOG_TYPE_LABELS).map(([value, label]) => ({ value, label })),
  },
];

/** What agents report is no change by anyone. A sign-in sends no push, hence the timer. */
const AUDITED = LIVE_KINDS.filter((kind) => !/poll|metrics|crash|suspicious/.test(kind));
const EVERY_MS = 30_000;

const empty = <EmptyState icon={<HistoryRegular />} title="Nothing has happened yet" />;

export function AuditTrail(): ReactElement {
  const list = useList({ by: 'at', descending: true }, FILTERS);
  const scope = useScope();
  const { at_start: start, at_end: end } = list.filterQuery;
  const query = { scope, start, end, at_start: undefined, at_end: undefined };
  const source = usePaged<AuditEntry>(
    list,
    { path: '/audit_logs', query, everyMs: EVERY_MS },
    AUDITED,
  );
  const open = useOpenRow(list, source.data);

  const columns: Column<AuditEntry>[] = [
    {
      id: 'at',
      header: 'When',
      width: 104,
      sort: 'descending',
      cell: ({ at }) => <Time value={at} />,
    },
    ...customerColumn<AuditEntry>(scope, 3),
    {
      id: 'user_name',
      header: 'Who',
      width: 120,
      grow: true,
      optional: 1,
      cell: ({ user_name }) => whole(printable(user_name)),
    },
    {
      id: 'action',
      header: 'What',
      width: 170,
      grow: true,
      cell: ({ action }) => <strong>{inWords(action)}</strong>,
    },
    {
      id: 'subject',
      header: 'About',
      width: 170,
      grow: true,
      optional: 2,
      cell: (entry) => whole(printable(subjectOf(entry))),
    },
    {
      id: 'log_type',
      header: 'Type',
      width: 120,
      optional: 5,
      cell: ({ log_type }) => LOG_TYPE_LABELS[log_type as LogType] ?? inWords(log_type),
    },
    {
      id: 'ip_address',
      header: 'From',
      width: 120,
      optional: 4,
      cell: ({ ip_address }) => whole(ip_address),
    },
  ];
  return (
    <WithDrawer>
      <Page title="Audit Trail Logs" actions={<ScopeSelect list={list} />}>
        <FilterBar list={list} searchLabel="Search the audit trail">
          <ExportButton
            name="audit-trail.csv"
            path="/audit_logs/export"
            list={list}
            query={query}
          />
        </FilterBar>
        <DataTable
          key={scope}
          label="Audit trail"
          live
          columns={columns}
          rows={source.data}
          source={source}
          list={list}
          empty={empty}
          keys={{}}
          onOpen={(entry) => list.open(entry.entity_id)}
        />
        <Pager list={list} total={source.total} />
      </Page>
      {open && <EntryDrawer entry={open} onClose={() => list.open(null)} />}
    </WithDrawer>
  );
}
