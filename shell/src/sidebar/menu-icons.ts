import type { FluentIcon } from '@fluentui/react-icons';
import { AppsRegular } from '@fluentui/react-icons/svg/apps';
import { ArrowDownloadRegular } from '@fluentui/react-icons/svg/arrow-download';
import { BuildingMultipleRegular } from '@fluentui/react-icons/svg/building-multiple';
import { CodeRegular } from '@fluentui/react-icons/svg/code';
import { DataTrendingRegular } from '@fluentui/react-icons/svg/data-trending';
import { DesktopRegular } from '@fluentui/react-icons/svg/desktop';
import { DocumentDismissRegular } from '@fluentui/react-icons/svg/document-dismiss';
import { DocumentTextRegular } from '@fluentui/react-icons/svg/document-text';
import { HistoryRegular } from '@fluentui/react-icons/svg/history';
import { KeyRegular } from '@fluentui/react-icons/svg/key';
import { PeopleRegular } from '@fluentui/react-icons/svg/people';
import { SettingsRegular } from '@fluentui/react-icons/svg/settings';
import { ShieldErrorRegular } from '@fluentui/react-icons/svg/shield-error';
import { TaskListLtrRegular } from '@fluentui/react-icons/svg/task-list-ltr';
import { TimelineRegular } from '@fluentui/react-icons/svg/timeline';

/** The names that a remote's description may use. They are part of the contract with remotes. */
const ICONS = new Map<string, FluentIcon>([
  ['alert', ShieldErrorRegular],
  ['building', BuildingMultipleRegular],
  ['chart', DataTrendingRegular],
  ['checklist', TaskListLtrRegular],
  ['code', CodeRegular],
  ['damage', DocumentDismissRegular],
  ['desktop', DesktopRegular],
  ['document', DocumentTextRegular],
  ['download', ArrowDownloadRegular],
  ['history', HistoryRegular],
  ['incident', TimelineRegular],
  ['key', KeyRegular],
  ['people', PeopleRegular],
  ['settings', SettingsRegular],
]);

export function menuIcon(name: string): FluentIcon {
  return ICONS.get(name) ?? AppsRegular;
}
