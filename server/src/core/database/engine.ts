import type { Log } from '../log';

export interface StatementResult {
  command: string;
  rowCount: number | null;
  rows: unknown[];
}

export interface Connection {
  /** Without parameters, the text may hold several statements. */
  query: (text: string, parameters: unknown[]) => Promise<StatementResult>;
  release: () => void;
}

export type ConnectionCheck = (query: Connection['query']) => Promise<void>;

export interface BroadcastListener {
  onMessage: (payload: string) => void;
  /** Messages may have been missed. */
  onGap: () => void;
}

/** All that differs between PostgreSQL and the embedded database. */
export interface Engine {
  /** For people. It never holds a password. */
  location: string;
  /** When no connection is free, the waiting organizations are served round-robin. */
  connect: (organizationId?: string) => Promise<Connection>;
  /** From now on, a connection to a shared database is used only once it has passed this check. */
  checkConnections: (check: ConnectionCheck) => void;
  /** Reaches the listeners of every server process on this database, this one included. Equal messages that are sent together may arrive as one. */
  broadcast: (topic: string, payload: string) => Promise<void>;
  listen: (topic: string, listener: BroadcastListener) => Promise<void>;
  close: () => Promise<void>;
}

export interface EngineOptions {
  log: Log;
  onFatal: (error: Error) => void;
  onProgress?: (line: string) => void;
}

/** The database is away for the moment; the same request may work later. */
export class DatabaseUnavailable extends Error {}
