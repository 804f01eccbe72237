import type { ApiFailure } from '@redoubt/shared-contracts/host';
import { toFailure, useHost } from '@redoubt/shared-ui';
import { useEffect, useState } from 'react';

interface Answer<Data> {
  data?: Data;
  error?: ApiFailure;
  refetch: () => void;
}

/** One GET, for the login layout, whose screens must not wait for RTK Query to download. */
export function useAnswer<Data>(path: string): Answer<Data> {
  const { request } = useHost();
  const [attempt, setAttempt] = useState(0);
  const [outcome, setOutcome] = useState<Omit<Answer<Data>, 'refetch'>>({});
  useEffect(() => {
    const leaving = new AbortController();
    request<Data>({ path, signal: leaving.signal }).then(
      (data) => setOutcome({ data }),
      (error: unknown) => !leaving.signal.aborted && setOutcome({ error: toFailure(error) }),
    );
    return () => leaving.abort();
  }, [request, path, attempt]);
  return { ...outcome, refetch: () => setAttempt(attempt + 1) };
}
