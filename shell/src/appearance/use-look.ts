import { lookOf, type Look } from '@redoubt/shared-ui';
import { useMemo } from 'react';
import { useShell, useShellSelector } from '../shell-context';

export function useLook(): Look {
  const ourName = useShell().config.product_name;
  const brand = useShellSelector((state) => state.brand.brand);
  return useMemo(() => lookOf(brand, ourName), [brand, ourName]);
}
