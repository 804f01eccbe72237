/** The part of the kit for screens behind sign-in. The shell fetches it with the first of them. */
export {
  Badge,
  Checkbox,
  Menu,
  MenuDivider,
  MenuItem,
  MenuList,
  MenuPopover,
  MenuTrigger,
  Select,
  Tab,
  TabList,
  Tooltip,
  useEventCallback,
} from '@fluentui/react-components';
export {
  fetchAlertOnlyPreview,
  useAlertOnlyPreview,
  type PlannedChangeIn,
} from './alert-only/use-alert-only-preview';
export { ConfirmDialog, Dialog, FormDialog } from './dialog/dialogs';
export { DetailDrawer, DrawerSection, Facts, WithDrawer } from './drawer/DetailDrawer';
export { FilterBar } from './filters/FilterBar';
export type { Filter } from './filters/filters';
export { CheckboxField, ChoicesField, SelectField, TextAreaField } from './form/choice-fields';
export { FieldPair } from './form/FieldPair';
export { FileButton } from './form/FileButton';
export { useSharedEdit } from './form/use-shared-edit';
export { useHotkeys } from './keyboard/use-hotkeys';
export { IconButton } from './layout/IconButton';
export { Page, Panel } from './layout/Page';
export { useList, type ListControl } from './list/use-list';
export { fold, localPage } from './list/local-page';
export { usePendingChanges, isPending } from './list/use-pending-changes';
export { useSelection, type SelectionControl } from './list/use-selection';
export { ScreenTabs } from './navigation/ScreenTabs';
export { announce, createRemoteApi, follows, skipToken } from './remote/remote-api';
export { retryOf } from './states/retry';
export { DataTable, type Column } from './table/DataTable';
export { Pager } from './table/Pager';
export { ActionMenu, RowMenu } from './table/RowMenu';
export { SelectionBar } from './table/SelectionBar';
export type { RowKeys } from './table/use-row-keys';
export { useWidth } from './table/columns';
export { CodeBlock, CopyButton } from './text/copy';
export { formatCount, plural } from './text/numbers';
export { Mono, PathText, printable } from './text/PathText';
export { Status, type Tone } from './text/Status';
export { ThemeSample } from './theme/ThemeSample';
export { dayEnd, dayOf, dayStart, formatDuration, formatExact } from './time/time';
export { Time } from './time/Time';
export { saveFile } from './text/save-file';
