import type { Host } from '@redoubt/shared-contracts/host';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { findIncompatibility } from '@redoubt/shared-contracts/remote-fit';
import type { ComponentType } from 'react';
import { failureCause, IncompatibleRelease } from './failure-cause';
import { importRemote, type LoadedRemote } from './federation';

/** One of a remote's views or, with `slot`, what it adds to that slot. */
export interface Part {
  remote: RemoteDescription;
  id: string;
  slot?: string;
}

/** Its props are those of its view or slot, which the remote's own build has checked. */
export type PartComponent = ComponentType<object>;

/** Which release of a remote this tab has, and whether it has loaded. */
export interface RemoteStatus {
  release: RemoteDescription;
  state: 'idle' | 'loading' | 'running' | 'failed';
  cause?: string;
}

export interface RemoteLoader {
  /** A part that has been opened for this host before, so that going back to it is instant. */
  cached: (part: Part, host: Host) => PartComponent | undefined;
  open: (part: Part, host: Host) => Promise<PartComponent>;
  /** Starts to fetch its entry, but not its lazy views. A failure shows when one is opened. */
  start: (remote: RemoteDescription) => void;
  /** Prefetches every view. A failure shows only when one is opened. */
  preload: (remote: RemoteDescription) => void;
  /** Drops a remote's code and state, and fetches whichever release the server now has. */
  reload: (remote: RemoteDescription) => void;
  /** Changes with each `reload` of the remote. */
  attemptOf: (remote: RemoteDescription) => number;
  /** After a `reload`, it may be another than the one that the tab started with. */
  releaseOf: (remote: RemoteDescription) => RemoteDescription;
  /** Records an error that was thrown after loading. */
  markFailed: (remote: RemoteDescription, cause: string) => void;
  /** Takes another organization's remotes. True if the page must be reloaded for them. */
  switchTo: (remotes: RemoteDescription[]) => boolean;
  statuses: () => RemoteStatus[];
  subscribe: (listener: () => void) => () => void;
}

interface Attempt {
  number: number;
  /** As the tab's routes and slots have it. */
  remote: RemoteDescription;
  module: Promise<LoadedRemote>;
  parts: WeakMap<Host, Map<string, PartComponent>>;
}

/** The tab's routes and slots were built from the release that it started with. */
function partsDiffer(started: RemoteDescription, release: RemoteDescription): string | undefined {
  const view = started.views.find(
    ({ id, path }) => !release.views.some((each) => each.id === id && each.path === path),
  );
  const part = started.slots?.find(
    ({ id, slot }) => !release.slots?.some((each) => each.id === id && each.slot === slot),
  );
  const gone = view?.path ?? view?.id ?? part?.title;
  return gone && `Its new release no longer has ${gone}, so the page must be reloaded.`;
}

/** Sign-in comes before the organization, and a reload in the middle of it could spend a one-time code twice. */
function signsUsersIn({ views }: RemoteDescription): boolean {
  return views.some(({ layout }) => layout === 'login');
}

async function openIn(module: LoadedRemote, { slot, id }: Part, host: Host): Promise<unknown> {
  if (!slot) return module.open(id, host);
  if (!module.openSlot) throw new Error('Its code adds nothing to a slot.');
  return module.openSlot(slot, id, host);
}

/** `fetchLatest` gives the remotes that a reload of the page would bring, if the server can say. */
export function createRemoteLoader(
  initial: RemoteDescription[],
  fetchLatest: () => Promise<RemoteDescription[] | undefined>,
): RemoteLoader {
  const attempts = new Map<string, Attempt>();
  const started = new Map<string, RemoteStatus>();
  const listeners = new Set<() => void>();
  let all = initial;
  let statuses = all.map(statusOf);
  let reloads = 0;

  function statusOf(remote: RemoteDescription): RemoteStatus {
    return started.get(remote.name) ?? { release: remote, state: 'idle' };
  }

  function announce(): void {
    statuses = all.map(statusOf);
    listeners.forEach((listener) => listener());
  }

  function setStatus(remote: RemoteDescription, change: Partial<RemoteStatus>): void {
    started.set(remote.name, { ...statusOf(remote), ...change });
    announce();
  }

  function importIfCompatible(
    remote: RemoteDescription,
    release: RemoteDescription,
    number: number,
  ): Promise<LoadedRemote> {
    setStatus(remote, { release });
    // If two remotes declare one route, the router gives it to the first.
    const earlier = all.slice(
      0,
      all.findIndex(({ name }) => name === remote.name),
    );
    const incompatibility =
      findIncompatibility(release, SHELL, earlier) ?? partsDiffer(remote, release);
    return incompatibility
      ? Promise.reject(new IncompatibleRelease(incompatibility))
      : importRemote(release, number);
  }

  function startAttempt(
    remote: RemoteDescription,
    number: number,
    module: Promise<LoadedRemote>,
  ): Attempt {
    const attempt = { number, remote, module, parts: new WeakMap() };
    attempts.set(remote.name, attempt);
    setStatus(remote, { state: 'loading', cause: undefined });
    return attempt;
  }

  /** Runs `task` once the remote has loaded. An attempt that Retry has replaced leaves the status alone. */
  async function withModule<Result>(
    remote: RemoteDescription,
    task: (module: LoadedRemote, attempt: Attempt) => Promise<Result>,
  ): Promise<Result> {
    const attempt =
      attempts.get(remote.name) ?? startAttempt(remote, 0, importIfCompatible(remote, remote, 0));
    const isLatest = (): boolean => attempts.get(remote.name) === attempt;
    try {
      const result = await task(await attempt.module, attempt);
      if (isLatest() && statusOf(remote).state === 'loading')
        setStatus(remote, { state: 'running' });
      return result;
    } catch (error) {
      if (isLatest()) setStatus(remote, { state: 'failed', cause: failureCause(error) });
      throw error;
    }
  }

  function awaitsReload(remote: RemoteDescription): boolean {
    const attempt = attempts.get(remote.name);
    if (!attempt || signsUsersIn(remote)) return false;
    return ![attempt.remote.entry, statusOf(remote).release.entry].includes(remote.entry);
  }

  return {
    cached: (part, host) => attempts.get(part.remote.name)?.parts.get(host)?.get(part.id),
    open: (part, host) =>
      withModule(part.remote, async (module, { parts }) => {
        // The other release must not show meanwhile, nor be blamed for a part that it lacks.
        if (awaitsReload(part.remote)) await new Promise(() => undefined);
        const opened = (await openIn(module, part, host)) as PartComponent;
        parts.set(host, (parts.get(host) ?? new Map<string, PartComponent>()).set(part.id, opened));
        return opened;
      }),
    start: (remote) => void withModule(remote, async () => undefined).catch(() => undefined),
    preload(remote) {
      withModule(remote, (module) => module.preload()).catch((error: unknown) =>
        console.warn(`${remote.name} could not be fetched ahead.`, error),
      );
    },
    reload(remote) {
      const number = ++reloads;
      const module = fetchLatest().then((latest) => {
        const release = latest?.find(({ name }) => name === remote.name) ?? remote;
        return importIfCompatible(remote, release, number);
      });
      startAttempt(remote, number, module);
    },
    attemptOf: ({ name }) => attempts.get(name)?.number ?? 0,
    releaseOf: (remote) => statusOf(remote).release,
    markFailed: (remote, cause) => setStatus(remote, { state: 'failed', cause }),
    switchTo(remotes) {
      all = remotes;
      announce();
      return remotes.some(awaitsReload);
    },
    statuses: () => statuses,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
