/** Reaches the runtimes in the database itself where that is possible, and else through a running server. */
import type { AddRuntimeBody, Runtime, RuntimeChange } from '@redoubt/shared-contracts/runtimes';
import { readConfig } from '../../core/config/config';
import type { Database } from '../../core/database/database';
import { FolderInUse } from '../../core/database/embedded/lock';
import { openDatabase, requireDatabase } from '../../core/database/open';
import { ApiError } from '../../core/http/api-error';
import { StartupError } from '../../core/startup-error';
import { storePart } from '../../fleet/runtimes/parts';
import { addRuntime, listRuntimes, removeRuntime } from '../../fleet/runtimes/store';
import type { ApiClient } from '../command-line/api-client';
import { reportFailure, terminalLog } from '../command-line/process-lifetime';
import { asUser, type SignInOptions } from '../command-line/sign-in';
import { OPERATOR } from '../operator/recovery';

export interface Runtimes {
  list: () => Promise<Runtime[]>;
  storePart: (uploadId: string, number: number, content: Buffer) => Promise<unknown>;
  add: (body: AddRuntimeBody) => Promise<RuntimeChange>;
  remove: (id: string) => Promise<Runtime>;
}

function inDatabase(database: Database): Runtimes {
  const storage = { database, now: () => new Date() };
  return {
    list: () => listRuntimes(storage),
    storePart: (...part) => storePart(storage, ...part),
    add: (body) => addRuntime(storage, OPERATOR, body),
    remove: (id) => removeRuntime(storage, OPERATOR, id),
  };
}

function throughApi(api: ApiClient): Runtimes {
  return {
    list: () => api.call('GET', '/runtimes'),
    storePart: (upload_id, number, content) =>
      api.call('POST', '/runtimes/parts', {
        upload_id,
        number,
        content: content.toString('base64'),
      }),
    add: (body) => api.call('POST', '/runtimes', body),
    remove: (id) => api.call('DELETE', `/runtimes/${id}`),
  };
}

/** Undefined while a server has the embedded database. */
async function openUnlessInUse(): Promise<Database | undefined> {
  const { storage } = readConfig(process.env);
  requireDatabase(storage);
  return openDatabase(storage, { log: terminalLog, onFatal: reportFailure }).catch(
    (error: unknown) => {
      if (!(error instanceof FolderInUse)) throw error;
      console.error(
        'The embedded database is in use, so this goes through its server. Sign in as a platform admin.',
      );
      return undefined;
    },
  );
}

export async function withRuntimes(
  options: SignInOptions & { isServerGiven: boolean },
  act: (runtimes: Runtimes) => Promise<void>,
): Promise<void> {
  const database = options.isServerGiven ? undefined : await openUnlessInUse();
  if (!database) return asUser(options, (api) => act(throughApi(api)));
  try {
    await act(inDatabase(database));
  } catch (error) {
    throw error instanceof ApiError
      ? new StartupError(error.message, 'Nothing was changed')
      : error;
  } finally {
    await database.close();
  }
}
