import pg from 'pg';
import { FairSemaphore, type WaitLimit } from '../fair-semaphore';
import { codeOf, reasonOf, StartupError } from '../startup-error';
import { SECOND } from '../time';
import { batched } from './batched';
import { TENANT_ROLE } from './database';
import {
  DatabaseUnavailable,
  type Connection,
  type ConnectionCheck,
  type Engine,
  type EngineOptions,
} from './engine';
import { listenForNotifications } from './postgres-listener';
import { remedyForConnection } from './postgres-remedies';
import { findSchema } from './postgres-schema';

const MAX_CONNECTIONS = { server: 10, organization: 8 };
const WAIT_LIMIT: WaitLimit = {
  ms: 10 * SECOND,
  error: () => new DatabaseUnavailable('All connections to the database are in use'),
};

export async function openPostgres(url: string, { log }: EngineOptions): Promise<Engine> {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const settings: pg.ClientConfig = {
    connectionString: url,
    application_name: 'redoubt',
    connectionTimeoutMillis: 10 * SECOND,
    keepAlive: true,
    types,
  };
  const { location, schema } = await examine(settings);

  const pool = new pg.Pool({
    ...settings,
    max: MAX_CONNECTIONS.server,
    // The usual path begins with "$user", which means another schema once a transaction changes role.
    // Compiling a plan takes longer than any of our statements gains from it.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- The pool awaits it.
    onConnect: (client) =>
      client.query(`set search_path = ${pg.escapeIdentifier(schema)}; set jit = off`),
  });
  const connections = new FairSemaphore(MAX_CONNECTIONS.server, MAX_CONNECTIONS.organization);
  pool.on('error', (err) => log.warn({ err }, 'An idle database connection was lost'));
  // A connection that breaks while in use fails its query; without a listener, its error would also end the process.
  pool.on('connect', (client) => client.on('error', () => undefined));
  const stopListening: (() => Promise<void>)[] = [];

  const checked = new WeakSet<pg.PoolClient>();
  let check: ConnectionCheck | undefined;

  async function checkedClient(): Promise<pg.PoolClient> {
    const client = await pool.connect();
    if (!check || checked.has(client)) return client;
    try {
      await check((text, parameters) => client.query(text, parameters));
    } catch (error) {
      client.release(true);
      throw error;
    }
    checked.add(client);
    return client;
  }

  async function connect(organizationId?: string): Promise<Connection> {
    const release = await connections.acquire(organizationId, WAIT_LIMIT);
    const client = await checkedClient().catch((error: unknown) => {
      release();
      throw new DatabaseUnavailable(reasonOf(error));
    });
    return {
      query: (text, parameters) => client.query(text, parameters),
      release() {
        client.release();
        release();
      },
    };
  }

  // A commit that notifies takes a lock on the whole cluster, so messages that come together share one.
  const notify = batched(0, async (messages: { topic: string; payload: string }[]) => {
    await pool.query(
      'select pg_notify(topic, payload) from json_to_recordset($1) as message (topic text, payload text)',
      [JSON.stringify(messages)],
    );
    return messages.map(() => undefined);
  });

  return {
    location,
    connect,
    checkConnections: (given) => void (check = given),
    broadcast: (topic, payload) => notify({ topic, payload }),
    async listen(topic, listener) {
      stopListening.push(await listenForNotifications(settings, topic, listener, log));
    },
    async close() {
      await Promise.all(stopListening.map((stop) => stop()));
      await pool.end();
    },
  };
}

function clientFor(settings: pg.ClientConfig): pg.Client {
  try {
    return new pg.Client(settings);
  } catch (error) {
    if (['ENOENT', 'EACCES', 'EISDIR'].includes(codeOf(error) ?? '')) {
      throw new StartupError(
        `DATABASE_URL names a file that cannot be read (${reasonOf(error)})`,
        'Check the certificate files that it names',
      );
    }
    throw new StartupError(
      'DATABASE_URL is not valid',
      reasonOf(error).includes('sslrootcert')
        ? "With sslmode=verify-ca, name the authority's certificate in sslrootcert"
        : 'Write it as postgres://user:password@host:5432/redoubt, with any # / ? or @ in the password percent-encoded',
    );
  }
}

/** Checks that the database will do, and says where it is. */
async function examine(settings: pg.ClientConfig): Promise<{ location: string; schema: string }> {
  const client = clientFor(settings);
  const location = `PostgreSQL at ${client.host}:${client.port}/${client.database}`;
  client.on('error', () => undefined);
  try {
    await client.connect();
    const { rows } = await client.query<{ version: number; encoding: string; owner: boolean }>(
      `select current_setting('server_version_num')::int as version,
        current_setting('server_encoding') as encoding,
        pg_has_role(to_regrole($1), 'member') as owner`,
      [TENANT_ROLE],
    );
    const [found] = rows;
    if (!found || found.version < 140000) {
      throw new StartupError(`${location} is too old`, 'Use PostgreSQL 14 or later');
    }
    if (found.encoding !== 'UTF8') {
      throw new StartupError(
        `${location} has the encoding ${found.encoding}`,
        'Create the database with "createdb --encoding UTF8 --template template0"',
      );
    }
    if (!found.owner) {
      throw new StartupError(
        `The user ${client.user} does not own ${location}`,
        `Run ALTER DATABASE "${client.database}" OWNER TO "${client.user}"`,
      );
    }
    return { location, schema: await findSchema(client, location) };
  } catch (error) {
    if (error instanceof StartupError) throw error;
    throw new StartupError(
      `Cannot connect to the database, ${location} (${reasonOf(error)})`,
      remedyForConnection(error),
    );
  } finally {
    await client.end();
  }
}
