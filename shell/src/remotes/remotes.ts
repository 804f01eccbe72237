import type { Host } from '@redoubt/shared-contracts/host';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import type { RemoteView } from '@redoubt/shared-ui';
import { satisfies } from 'compare-versions';
import { fetchConfig } from '../config';
import type { View } from '../routing/access';
import { importRemote, type LoadedRemote } from './federation';

export interface Remotes {
  /** A view that has been opened for this host before, so that going back to it waits for nothing. */
  opened: (view: View, host: Host) => RemoteView | undefined;
  open: (view: View, host: Host) => Promise<RemoteView>;
  /** Fetches ahead of need. A failure waits until the view is really opened. */
  preload: (remote: RemoteDescription) => void;
  /** Drops a remote's code and state, and fetches whichever release the server now has. */
  reload: (remote: RemoteDescription) => void;
}

interface Attempt {
  module: Promise<LoadedRemote>;
  views: WeakMap<Host, Map<string, RemoteView>>;
}

async function importIfCompatible(
  remote: RemoteDescription,
  attempt: number,
): Promise<LoadedRemote> {
  if (!satisfies(CONTRACT_VERSION, remote.contract)) {
    throw new Error(
      `It needs contract ${remote.contract}, and this console has ${CONTRACT_VERSION}.`,
    );
  }
  return importRemote(remote, attempt);
}

async function newest(remote: RemoteDescription): Promise<RemoteDescription> {
  const config = await fetchConfig().catch(() => null);
  return config?.remotes.find(({ name }) => name === remote.name) ?? remote;
}

export function createRemotes(): Remotes {
  const attempts = new Map<string, Attempt>();
  let reloads = 0;

  function begin({ name }: RemoteDescription, module: Promise<LoadedRemote>): Attempt {
    const attempt = { module, views: new WeakMap() };
    attempts.set(name, attempt);
    return attempt;
  }

  function attemptAt(remote: RemoteDescription): Attempt {
    return attempts.get(remote.name) ?? begin(remote, importIfCompatible(remote, 0));
  }

  return {
    opened: (view, host) => attempts.get(view.remote.name)?.views.get(host)?.get(view.id),
    async open(view, host) {
      const { module, views } = attemptAt(view.remote);
      const opened = await (await module).open(view.id, host);
      views.set(host, (views.get(host) ?? new Map<string, RemoteView>()).set(view.id, opened));
      return opened;
    },
    preload(remote) {
      attemptAt(remote)
        .module.then((module) => module.preload())
        .catch((error: unknown) =>
          console.warn(`${remote.name} could not be fetched ahead.`, error),
        );
    },
    reload(remote) {
      const number = ++reloads;
      begin(
        remote,
        newest(remote).then((release) => importIfCompatible(release, number)),
      );
    },
  };
}
