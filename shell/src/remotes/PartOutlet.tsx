import {
  useEffect,
  useState,
  useSyncExternalStore,
  type ReactElement,
  type ReactNode,
} from 'react';
import { ErrorBoundary } from '../core/ErrorBoundary';
import { useCurrentHost } from '../host/host-context';
import { failureCause, SlowLoad } from './failure-cause';
import { reportFailure } from './failure-reports';
import type { Part, PartComponent } from './remote-loader';
import { useRemotes } from './remotes-context';

/** A remote is reported as slow after this long, though its download continues until it times out. */
const SLOW_LOAD_MS = 6000;

export interface PartFailure {
  title: string;
  cause: string;
  onRetry: () => void;
}

interface PartOutletProps {
  part: Part;
  /** What a failure calls it. The remote's title unless given. */
  name?: string;
  props: object;
  loading?: ReactNode;
  failed: (failure: PartFailure) => ReactElement;
}

type Progress = { Component: PartComponent } | { cause: string } | null;

const describeThrown = (error: unknown): string => `It ran into an error: ${failureCause(error)}`;

function LoadAttempt({ part, name, props, loading, failed }: PartOutletProps): ReactNode {
  const remotes = useRemotes();
  const host = useCurrentHost();
  const [progress, setProgress] = useState<Progress>(() => {
    const Component = remotes.cached(part, host);
    return Component ? { Component } : null;
  });
  const [wanted] = useState(progress ? null : part);

  useEffect(() => {
    if (!wanted) return;
    const fail = (error: unknown): void => {
      setProgress({ cause: failureCause(error) });
      reportFailure(host, remotes.releaseOf(wanted.remote), wanted.id, 'load', error);
    };
    const slowTimer = setTimeout(() => fail(new SlowLoad()), SLOW_LOAD_MS);
    remotes
      .open(wanted, host)
      .then(
        (Component) => setProgress({ Component }),
        (error: unknown) => {
          if (!host.signal.aborted) console.error(error);
          fail(error);
        },
      )
      .finally(() => clearTimeout(slowTimer));
    return () => clearTimeout(slowTimer);
  }, [remotes, wanted, host]);

  const { remote } = part;
  const renderFailure = (cause: string): ReactElement =>
    failed({
      title: `${name ?? remote.title} is unavailable`,
      cause: `${cause.replace(/[^.!?]$/, '$&.')} The rest of the console is not affected. (${remote.name} ${remotes.releaseOf(remote).version})`,
      onRetry: () => remotes.reload(remote),
    });

  function onError(error: unknown): void {
    remotes.markFailed(remote, describeThrown(error));
    reportFailure(host, remotes.releaseOf(remote), part.id, 'render', error);
  }

  if (!progress) return loading;
  if ('cause' in progress) return renderFailure(progress.cause);
  return (
    <ErrorBoundary fallback={(error) => renderFailure(describeThrown(error))} onError={onError}>
      <progress.Component {...props} />
    </ErrorBoundary>
  );
}

/** Shows one view or slot of a remote. If that is missing, slow, incompatible or throws, only this area says so. */
export function PartOutlet(props: PartOutletProps): ReactElement {
  const { remote, id } = props.part;
  const remotes = useRemotes();
  // From the host, since in a slot the nearest Redux store is another remote's.
  const { user, organization } = useCurrentHost().session.current() ?? {};
  // Retry drops all of a remote's code, so each of its parts on the page starts again.
  const attempt = useSyncExternalStore(remotes.subscribe, () => remotes.attemptOf(remote));
  const key = [user?.entity_id, organization?.entity_id, remote.name, id, attempt].join();
  return <LoadAttempt key={key} {...props} />;
}
