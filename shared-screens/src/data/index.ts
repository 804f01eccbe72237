export { screensApi, told, useChange, usePaged, useRead, type Read } from './api';
export { inBatches } from './batches';
export { ScopeSelect, useCanAct, useScope, type ListScope } from './scope';
export { useDownload } from './use-download';
export { forVariant, useVariant, withPlainPaths, type VariantSettings } from './variant';
