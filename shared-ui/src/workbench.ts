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
export { queryCache } from './data/query-cache';
export { useChange, type ChangeClient } from './data/use-change';
export { useDownload } from './data/use-download';
export { useRead, type Read, type ReadOptions } from './data/use-read';
export { usePaged, useRows, type PagedRows, type Rows } from './data/use-rows';
export { ConfirmDialog, Dialog, FormDialog } from './dialog/dialogs';
export { DetailDrawer, DrawerSection, Facts, WithDrawer } from './drawer/DetailDrawer';
export { FilterBar } from './filters/FilterBar';
export type { Filter } from './list/filters';
export type { FilterOf, ServerSorted } from './list/route-keys';
export { CheckboxField, ChoicesField, SelectField, TextAreaField } from './form/choice-fields';
export { FieldPair } from './form/FieldPair';
export { FileButton } from './form/FileButton';
export { useSharedEdit } from './form/use-shared-edit';
export { useHotkeys } from './keyboard/use-hotkeys';
export { IconButton } from './layout/IconButton';
export { Page, Panel } from './layout/Page';
export { useList, type ListControl } from './list/use-list';
export { localPage } from './list/local-page';
export { usePendingChanges } from './list/use-pending-changes';
export { isPending, usePendingOverlay, type PendingOverlay } from './list/use-pending-overlay';
export { useSelection, type SelectionControl } from './list/use-selection';
export { ScreenTabs } from './navigation/ScreenTabs';
export { announce, createRemoteApi, follows, skipToken } from './data/deprecated';
export { SlotActions } from './slots/SlotActions';
export {
  SlotsContext,
  useSlot,
  type SlotPart,
  type SlotParts,
  type SlotSubject,
} from './slots/use-slot';
export { retryOf } from './states/retry';
export { DataTable, type Column } from './table/DataTable';
export { Pager } from './table/Pager';
export { ActionMenu, RowMenu } from './table/RowMenu';
export { SelectionBar } from './table/SelectionBar';
export type { RowKeys } from './table/use-row-keys';
export { useWidth } from './table/columns';
export { CodeBlock, CopyButton } from './text/copy';
export { fold } from './text/fold';
export { formatCount, plural } from './text/numbers';
export { Mono, PathText, printable } from './text/PathText';
export { Status, type Tone } from './text/Status';
export { ThemeSample } from './theme/ThemeSample';
export { dayEnd, dayOf, dayStart, formatDuration, formatExact } from './time/time';
export { Time } from './time/Time';
export { saveFile } from './text/save-file';
export { useZoneName } from './time/use-zone-name';
