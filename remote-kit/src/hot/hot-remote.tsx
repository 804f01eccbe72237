/**
 * Hot reload in a shell with React's production build, where React Refresh cannot work: each view
 * and slot on the page is opened again from the new code.
 */
import type { Host, RemoteModule } from '@redoubt/shared-contracts/host';
import { FailedState, toFailure, type RemoteView } from '@redoubt/shared-ui';
import {
  Component,
  useEffect,
  useState,
  useSyncExternalStore,
  type ComponentProps,
  type ReactElement,
  type ReactNode,
} from 'react';

type Remote = RemoteModule<RemoteView>;
type Open = (remote: Remote, host: Host) => Promise<RemoteView>;

/** One state of the remote's code. */
interface Edition {
  number: number;
  open: (open: Open, host: Host) => Promise<RemoteView>;
  retire: () => void;
}

/** Its hosts end with it, and so do the sagas of its stores. */
function editionOf(number: number, load: () => Remote): Edition {
  const retired = new AbortController();
  const hosts = new WeakMap<Host, Host>();
  return {
    number,
    async open(open, host) {
      if (!hosts.has(host))
        hosts.set(host, { ...host, signal: AbortSignal.any([host.signal, retired.signal]) });
      return open(load(), hosts.get(host) ?? host);
    },
    retire: () => retired.abort(),
  };
}

function Failure({ error }: { error: unknown }): ReactElement {
  return (
    <FailedState
      title="This code ran into an error"
      cause={`${toFailure(error).message} (It opens again when you save a change.)`}
    />
  );
}

/** The shell's own boundary would take the part off the page, and the next edit could not mend it. */
class Boundary extends Component<{ children: ReactNode }, { thrown?: { error: unknown } }> {
  override state: { thrown?: { error: unknown } } = {};

  static getDerivedStateFromError(error: unknown): object {
    return { thrown: { error } };
  }

  override render(): ReactNode {
    const { thrown } = this.state;
    return thrown ? <Failure error={thrown.error} /> : this.props.children;
  }
}

interface HotRemote {
  exposed: Remote;
  replace: (next: Remote) => void;
  /** For new code that threw as it was loaded. */
  fail: (error: unknown) => void;
}

export function hotRemote(first: Remote): HotRemote {
  let current = editionOf(0, () => first);
  const listeners = new Set<() => void>();

  function subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  function advance(load: () => Remote): void {
    current.retire();
    current = editionOf(current.number + 1, load);
    listeners.forEach((listener) => listener());
  }

  async function follow(open: Open, host: Host): Promise<RemoteView> {
    async function openIn(edition: Edition): Promise<{ edition: Edition; View: RemoteView }> {
      const View = await edition.open(open, host).catch((error: unknown) => {
        if (!host.signal.aborted) console.error(error);
        return () => <Failure error={error} />;
      });
      return { edition, View };
    }
    let latest = await openIn(current);

    return function HotPart(props: ComponentProps<RemoteView>): ReactElement {
      const edition = useSyncExternalStore(subscribe, () => current);
      const [shown, setShown] = useState(latest);
      useEffect(() => {
        if (shown.edition === edition) return;
        void openIn(edition).then((opened) => {
          if (edition === current) setShown((latest = opened));
        });
      }, [edition, shown]);
      return (
        <Boundary key={shown.edition.number}>
          <shown.View {...props} />
        </Boundary>
      );
    };
  }

  return {
    exposed: {
      open: (id, host) => follow((remote, own) => remote.open(id, own), host),
      openSlot: (slot, id, host) =>
        follow(async (remote, own) => {
          if (!remote.openSlot) throw new Error('Its code adds nothing to a slot.');
          // Its props are passed on unread, as a view's are.
          return (await remote.openSlot(slot, id, own)) as RemoteView;
        }, host),
      preload: () => first.preload(),
    },
    replace: (next) => advance(() => next),
    fail: (error) =>
      advance(() => {
        throw error;
      }),
  };
}
