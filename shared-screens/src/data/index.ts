export { screensApi, told, useChange, usePaged, useRead, useRows, type Read } from './api';
export { inBatches } from './batches';
export { ExportButton } from './ExportButton';
export { ScopeSelect, useCanAct, useCustomerFilter, useScope, type ListScope } from './scope';
export { useDownload } from './use-download';
export { forVariant, RANSOMWARE, useVariant, type VariantSettings } from './variant';
export { useOpenRow } from './use-open-row';
