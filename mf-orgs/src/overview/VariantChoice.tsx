import { useOrganization, useSearchParams } from '@redoubt/shared-ui';
import { Select } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { useShownVariant } from './use-overview';

/** A host can be protected from one variant and only alert on the other. */
export function VariantChoice(): ReactNode {
  const [url, setUrl] = useSearchParams();
  const shown = useShownVariant();
  if (useOrganization().variants.length < 2) return null;

  function choose(variant: string): void {
    const next = new URLSearchParams(url);
    next.set('variant', variant);
    setUrl(next, { replace: true });
  }
  return (
    <Select
      size="small"
      aria-label="Protection from"
      value={shown}
      onChange={(_event, { value }) => choose(value)}
    >
      <option value="ransomware">From ransomware</option>
      <option value="wiper">From wipers</option>
    </Select>
  );
}
