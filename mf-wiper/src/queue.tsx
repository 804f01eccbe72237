import { forVariant } from '@redoubt/shared-screens/data';
import {
  ALERT_FILTERS,
  alertColumns as column,
  AlertQueue,
  alertSections,
  alertTabs as tab,
  drawerActions,
  outbreakActions,
  outbreakColumns,
  QUEUE_WORDING,
  queueShortcuts as shortcut,
  rowActions,
  selectionActions,
  type QueueDefinition,
} from '@redoubt/shared-screens/triage';
import { WIPER } from './variant';

/** Damage has a tab of its own here, which the outline adds. */
const overview = {
  ...tab.overview,
  sections: tab.overview.sections.filter((section) => section !== alertSections.Damage),
};

export const queue: QueueDefinition = {
  title: 'Wiper alerts',
  wording: QUEUE_WORDING,
  links: [
    { label: 'Allow-list', to: '/alerts/allow-list' },
    { label: 'Notifications', to: '/alerts/notifications', hiddenFromViewers: true },
  ],
  filters: ALERT_FILTERS,
  columns: [
    column.severity,
    column.customer,
    column.host,
    column.process,
    column.rule,
    column.folder,
    column.files,
    column.assignee,
    column.verdict,
    column.lastSeen,
    column.actions([rowActions.dismiss, rowActions.reopen]),
  ],
  phoneColumns: [column.severityIcon, column.summary],
  selectionActions: [
    selectionActions.dismiss,
    selectionActions.reopen,
    selectionActions.assign,
    selectionActions.note,
    selectionActions.Respond,
  ],
  shortcuts: [
    shortcut.dismiss,
    shortcut.verdict,
    shortcut.undo,
    shortcut.reopen,
    shortcut.assignToSelf,
    shortcut.note,
  ],
  drawer: {
    tabs: [overview, tab.files, tab.analysis, tab.history, tab.json],
    actions: [
      drawerActions.contain,
      drawerActions.dismiss,
      drawerActions.reopen,
      drawerActions.verdict,
      drawerActions.assign,
      drawerActions.allow,
      drawerActions.Respond,
    ],
  },
  outbreaks: {
    columns: [
      outbreakColumns.severity,
      outbreakColumns.process,
      outbreakColumns.hosts,
      outbreakColumns.customers,
      outbreakColumns.rule,
      outbreakColumns.files,
      outbreakColumns.firstSeen,
      outbreakColumns.lastSeen,
    ],
    phoneColumns: [outbreakColumns.severityIcon, outbreakColumns.summary],
    actions: [
      outbreakActions.listAlerts,
      outbreakActions.dismiss,
      outbreakActions.reopen,
      outbreakActions.assign,
      outbreakActions.note,
      outbreakActions.allow,
      outbreakActions.Respond,
    ],
  },
};

export const QueueScreen = forVariant(WIPER, <AlertQueue definition={queue} />);
