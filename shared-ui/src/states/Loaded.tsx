import { Spinner } from '@fluentui/react-components';
import type { ReactNode } from 'react';
import { toFailure } from '../remote/failure';
import { retryOf } from './retry';
import { FailedState } from './states';

interface LoadedProps<Data> {
  source: { data?: Data; error?: unknown; refetch: () => unknown };
  /** The title of the failure. */
  failed: string;
  children: (data: Data) => ReactNode;
}

/** Shows what depends on one answer once it is there, and otherwise the wait or the failure. */
export function Loaded<Data>({ source, failed, children }: LoadedProps<Data>): ReactNode {
  if (source.data !== undefined) return children(source.data);
  if (!source.error) return <Spinner delay={300} aria-label="Loading" />;
  return (
    <FailedState title={failed} cause={toFailure(source.error).message} onRetry={retryOf(source)} />
  );
}
