import type { SettingKey } from '@redoubt/shared-contracts/agent-settings';
import type { VariantPrefix } from '@redoubt/shared-contracts/api';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { LiveKind, VariantKind } from '@redoubt/shared-contracts/live';
import { createContext, useContext, type ReactElement } from 'react';

/** How a variant is named and addressed. Its remote supplies this. */
export interface VariantSettings {
  name: Variant;
  /** The name as users see it, capitalized. */
  label: string;
  /** The prefix of its API paths and of its screens' URLs. */
  prefix: VariantPrefix;
  /** Its name for a kind of live event. */
  kind: (kind: VariantKind) => LiveKind;
  /** The agent setting that holds its alert-only mode. */
  alertOnlyKey: SettingKey;
}

const VariantContext = createContext<VariantSettings | null>(null);

export function useVariant(): VariantSettings {
  const variant = useContext(VariantContext);
  if (!variant) throw new Error('This screen must be inside a view made by forVariant.');
  return variant;
}

/** For a screen that belongs to neither variant, around a part that needs one. */
export function InVariant({
  variant,
  children,
}: {
  variant: VariantSettings;
  children: ReactElement;
}): ReactElement {
  return <VariantContext value={variant}>{children}</VariantContext>;
}

/** Makes a view for `defineRemote` that shows `screen` with the variant's data. */
export function forVariant(variant: VariantSettings, screen: ReactElement): () => ReactElement {
  return function VariantView() {
    return <VariantContext value={variant}>{screen}</VariantContext>;
  };
}
