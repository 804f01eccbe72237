export { inBatches } from './batches';
export {
  customerColumn,
  resolveColumns,
  useColumns,
  withTooltip,
  type ColumnContext,
  type ListColumn,
  type ListScreenProps,
} from './columns';
export { DrawerTabList, useDrawerTabs, type DrawerTab } from './drawer-tabs';
export { ExportButton, exportQuery } from './ExportButton';
export { lazyPart } from './lazy-part';
export { InlinePager, Line, Lines } from './lines';
export { Meter } from './Meter';
export { Columns, Headlines, PrintStyles, Sheet, SHEET_ID, StatisticsTable } from './report-styles';
export { ScopeSelect, useCanAct, useCustomerFilter, useScope, type ListScope } from './scope';
export { useCustomerNames } from './use-customer-names';

export { useOpenRow } from './use-open-row';
export { usePhoneWidth } from './use-phone-width';
export { usePrintedTitle } from './use-printed-title';
export { forVariant, InVariant, useVariant, type VariantSettings } from './variant';
export { VariantLink } from './VariantLink';
