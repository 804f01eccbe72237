/** The contract between the shell and its remotes. */
import type { User } from './auth';
import type { Bus } from './bus';
import type { ConsoleConfig } from './config';
import type { OrganizationSummary } from './organizations';

export const CHUNK_TIMEOUT_MS = 120_000;

/** The global under which a remote's entry script registers itself. */
export function containerName(remote: string): string {
  return `redoubt_${remote.replaceAll('-', '_')}`;
}

export type LoginType =
  { type: 'normal'; provider: 'signup' } | { type: 'social'; provider: string };

export interface Session {
  user: User;
  loginType: LoginType;
  /** This tab's organization; null for a user who belongs to none. */
  organization: OrganizationSummary | null;
  /** Every organization that the user can enter, by name. */
  organizations: OrganizationSummary[];
}

type QueryValue = string | number | boolean;
export type Query = Record<string, QueryValue | readonly QueryValue[] | undefined>;

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Below the API's base address: `/agents`. */
  path: string;
  query?: Query;
  body?: unknown;
  /** A row's own organization, where it may differ from the tab's. */
  organization?: string;
  /** The caller shows the failure itself, or it does not matter: raise no toast. */
  quiet?: boolean;
  /** The answer is a file, such as an export: resolve to a Blob. */
  file?: boolean;
  signal?: AbortSignal;
}

/** The fields of the error with which `request` rejects. */
export interface ApiFailure {
  /** 0 when no answer came. */
  status: number;
  message: string;
  field?: string;
  code?: string;
}

export interface Notice {
  kind: 'success' | 'error' | 'info';
  message: string;
  /** "Success" and "Error" unless given. */
  title?: string;
  action?: { label: string; run: () => void };
  /** Takes the place of an earlier toast with this name, so that quick work does not pile them up. */
  replaces?: string;
}

/** One host stands for one user in one organization. When either changes there is a new one. */
export interface Host {
  config: ConsoleConfig;
  bus: Bus;
  /** Aborts when this host is replaced; so do its reads. */
  signal: AbortSignal;
  session: {
    current: () => Session | null;
    subscribe: (listener: () => void) => () => void;
    /** Starts a session from a sign-in's answer. The shell stores it and moves the user on. */
    begin: (user: User, loginType: LoginType) => void;
    /** Takes a newer copy of the signed-in user. */
    update: (user: User) => void;
    end: () => void;
  };
  /**
   * Resolves to the answer's `data`, or to the whole answer where it has none. It checks no types:
   * call it through the kit's `useApi`, `useRead` or `useChange`.
   */
  request: <Data>(request: ApiRequest) => Promise<Data>;
  notify: (notice: Notice) => void;
  /** Keeps the tab's organization unless `to` has an `org` parameter. */
  navigate: (to: string, options?: { replace?: boolean }) => void;
}

/** Given to every view. Only a dialog has a use for it. */
export interface ViewProps {
  onClose: () => void;
}

/** The default export of the one module that a remote exposes. */
export interface RemoteModule<View> {
  /** Loads a view and binds it to the host. */
  open: (viewId: string, host: Host) => Promise<View>;
  /** The same for what it adds to a slot, whose component takes that slot's props. */
  openSlot?: (slot: string, id: string, host: Host) => Promise<unknown>;
  /** Fetches the code of every view ahead of need. */
  preload: () => Promise<void>;
}
