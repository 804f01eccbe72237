import type { AllowBody, AllowPreview } from '@redoubt/shared-contracts/allow-list';
import { useEffect, useState } from 'react';
import { useRead, useVariant, type Read } from '../data';

const TYPING_PAUSE_MS = 300;

/** The preview of exactly these conditions. While they are being typed there is none. */
export function usePreview(organization: string, entry: AllowBody | false): Read<AllowPreview> {
  const { prefix, kind } = useVariant();
  const wanted = JSON.stringify(entry && { ...entry, reason: undefined });
  const [settled, setSettled] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(wanted), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
  const body = settled === wanted && (JSON.parse(settled) as AllowBody | false);
  return useRead(
    body && {
      method: 'POST',
      path: `${prefix}/process-list/preview`,
      organization,
      body,
      quiet: true,
    },
    [kind('alert'), 'allow_list'],
  );
}
