import type { ApiFailure, ApiRequest } from '@redoubt/shared-contracts/host';
import { toFailure, useHost } from '@redoubt/shared-ui';
import { useEffect, useState } from 'react';

export interface Answer<Data> {
  data?: Data;
  error?: ApiFailure;
  refetch: () => void;
}

/** One call that changes nothing. This remote has no RTK Query, which keeps that out of the sign-in page. */
export function useAnswer<Data>(call: ApiRequest): Answer<Data> {
  const { request } = useHost();
  const [attempt, setAttempt] = useState(0);
  const [outcome, setOutcome] = useState<Omit<Answer<Data>, 'refetch'>>({});
  const asked = JSON.stringify(call);
  useEffect(() => {
    const leaving = new AbortController();
    request<Data>({ ...(JSON.parse(asked) as ApiRequest), signal: leaving.signal }).then(
      (data) => setOutcome({ data }),
      (error: unknown) => !leaving.signal.aborted && setOutcome({ error: toFailure(error) }),
    );
    return () => leaving.abort();
  }, [request, asked, attempt]);
  return { ...outcome, refetch: () => setAttempt((last) => last + 1) };
}
