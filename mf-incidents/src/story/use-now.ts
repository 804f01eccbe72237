import { useEffect, useState } from 'react';

const TICK_MS = 10_000;

/** Epoch milliseconds, for what changes as time passes. */
export function useNow(tickMs = TICK_MS): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), tickMs);
    return () => clearInterval(timer);
  }, [tickMs]);
  return now;
}
