import { Button, Callout, useOrganization } from '@redoubt/shared-ui';
import { plural, Select, useRead, type ListControl } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { useScope, useVariant } from '../../data';
import { useAlertKinds, type DamageQuery, type OtherVariant } from './damage-query';

/** A provider's customers may have a variant on that the provider has off. */
function useHasBothVariants(): boolean {
  const { variants } = useOrganization();
  return useScope() === 'managed' || variants.length > 1;
}

export function showsBoth({ url }: ListControl): boolean {
  return url.get('all_variants') === 'true';
}

export function VariantSelect({
  list,
  bothLabel,
}: {
  list: ListControl;
  bothLabel: string;
}): ReactNode {
  const { label } = useVariant();
  if (!useHasBothVariants()) return null;
  return (
    <Select
      aria-label="Alerts taken in"
      value={showsBoth(list) ? 'true' : ''}
      onChange={(_event, { value }) => list.narrow({ all_variants: value, open: null })}
    >
      <option value="">{label} only</option>
      <option value="true">{bothLabel}</option>
    </Select>
  );
}

interface OtherVariantNoticeProps {
  otherVariant: OtherVariant;
  list: ListControl;
  query: DamageQuery;
  /** How many files the screen lists. */
  shown: number | undefined;
}

/** One outbreak often raises alerts of both variants, so this says when the list omits the other's files. */
export function OtherVariantNotice({
  otherVariant,
  list,
  query,
  shown,
}: OtherVariantNoticeProps): ReactNode {
  const path = `${useVariant().prefix}/damage/count` as const;
  const kinds = useAlertKinds(otherVariant);
  const mayHaveMore = useHasBothVariants() && !showsBoth(list) && !query.alert_id;
  const { data } = useRead(
    mayHaveMore && { path, query: { ...query, all_variants: true }, quiet: true },
    kinds,
  );
  if (!data || shown === undefined || data.files <= shown) return null;
  return (
    <Callout intent="info">
      {otherVariant.label} alerts name {plural(data.files - shown, 'more file')}.{' '}
      <Button size="small" onClick={() => list.narrow({ all_variants: 'true' })}>
        Show both
      </Button>
    </Callout>
  );
}
