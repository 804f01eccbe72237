import type { ServingConfig } from '../config/config';
import type { Database } from '../database/database';
import { among } from '../database/queries';
import type { Log } from '../log';
import { sameSecret } from '../secrets/tokens';
import type { Vault } from '../secrets/vault';
import { createEndpoint, ON_PREMISES_KEY } from './endpoint';
import type { LiveEvent, Transport } from './transport';

const TOPIC = 'redoubt_live_v1';

/** As many as fit in one notification. */
const IDS_IN_A_MESSAGE = 150;

/** Under NOTIFY's 8,000. Events are ASCII. */
const MAX_BYTES = 7900;

type Broadcast = LiveEvent | { ended: string[] };

/** As lines, many to a notification, since each notification is a commit of its own. */
function packed(events: LiveEvent[]): string[] {
  const payloads: string[] = [];
  for (const line of events.map((event) => JSON.stringify(event))) {
    const last = payloads.at(-1);
    if (last && last.length + line.length < MAX_BYTES)
      payloads[payloads.length - 1] = `${last}\n${line}`;
    else payloads.push(line);
  }
  return payloads;
}

/** Closes the sockets of these sessions on every server process, once their end is committed. */
export function disconnect(database: Database, sessionIds: string[]): void {
  for (let from = 0; from < sessionIds.length; from += IDS_IN_A_MESSAGE) {
    const message: Broadcast = { ended: sessionIds.slice(from, from + IDS_IN_A_MESSAGE) };
    database.afterCommit(() => {
      // Should this fail, the check before the next delivery closes them.
      database.broadcast(TOPIC, JSON.stringify(message)).catch(() => undefined);
    });
  }
}

export interface LiveDependencies {
  config: ServingConfig;
  database: Database;
  vault: Vault;
  log: Log;
  now: () => Date;
}

/** Events go through the database to every server process, and from each to its own sockets. */
export async function onPremises(services: LiveDependencies): Promise<Transport> {
  const { database, vault, log, now } = services;

  // pusher-js passes `auth` on unread, so it can also say whose subscription this is.
  function sign(socketId: string, channel: string, credentialId: string): string {
    const signature = vault.sign(`${socketId}:${channel}:${credentialId}`, 'live subscription');
    return `${ON_PREMISES_KEY}:${credentialId}:${signature}`;
  }

  const endpoint = createEndpoint((socketId, channel, auth) => {
    const credentialId = auth.split(':')[1] ?? '';
    return sameSecret(auth, sign(socketId, channel, credentialId)) ? credentialId : undefined;
  });

  async function stillValid(credentialIds: string[]): Promise<{ id: string; lacksMfa: boolean }[]> {
    const sessions = database.unscoped
      .selectFrom('sessions')
      .innerJoin('users', 'users.id', 'sessions.user_id')
      .select((eb) => [
        'sessions.id',
        eb('mfa_secret', 'is', null).$castTo<boolean>().as('lacksMfa'),
      ])
      .where(among('sessions.id', credentialIds))
      .where('expires_at', '>', now());
    const keys = database.unscoped
      .selectFrom('api_keys')
      .select((eb) => ['id', eb.lit<boolean>(false).as('lacksMfa')])
      .where(among('id', credentialIds))
      .where('status', '=', 'active')
      .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now()));
    return sessions.unionAll(keys).execute();
  }

  /** A provider's channel also carries the hints of clients that require MFA. */
  async function openWithoutMfa(events: LiveEvent[]): Promise<LiveEvent[]> {
    const ids = events.flatMap(({ data }) => data.hints.map((hint) => hint.organization_id));
    const rows = await database.unscoped
      .selectFrom('organizations')
      .select('id')
      .where(among('id', ids))
      .where('require_mfa', '=', true)
      .execute();
    const closed = new Set(rows.map((row) => row.id));
    return events.flatMap((event) => {
      const hints = event.data.hints.filter((hint) => !closed.has(hint.organization_id));
      return event.data.hints.length && !hints.length ? [] : { ...event, data: { hints } };
    });
  }

  // Credentials are checked at each delivery, so no way of ending one has to remember the sockets.
  const inbox: string[] = [];
  async function deliverInbox(): Promise<void> {
    const messages = inbox
      .splice(0)
      .flatMap((payload) => payload.split('\n'))
      .map((line) => JSON.parse(line) as Broadcast);
    for (const message of messages) if ('ended' in message) endpoint.dropCredentials(message.ended);
    const events = messages.filter((message) => 'channel' in message);
    const listening = endpoint.credentialsOn(events.map((event) => event.channel));
    if (!listening.length) return;

    const [full, limited] = [new Set<string>(), new Set<string>()];
    for (const { id, lacksMfa } of await stillValid(listening)) (lacksMfa ? limited : full).add(id);
    endpoint.dropCredentials(listening.filter((id) => !full.has(id) && !limited.has(id)));
    for (const event of events) endpoint.deliver(event, full);
    if (!limited.size) return;
    for (const event of await openWithoutMfa(events)) endpoint.deliver(event, limited);
  }

  let delivering = Promise.resolve();
  await database.listen(TOPIC, {
    onMessage(payload) {
      inbox.push(payload);
      delivering = delivering.then(deliverInbox).catch((err: unknown) => {
        log.warn({ err }, 'Live events could not be delivered');
        endpoint.dropAll();
      });
    },
    // A console refetches whenever it subscribes anew, and so makes up for what it missed.
    onGap: endpoint.dropAll,
  });

  return {
    async publish(events) {
      await Promise.all(packed(events).map((payload) => database.broadcast(TOPIC, payload)));
    },
    sign,
    upgrade: endpoint.upgrade,
    async close() {
      await delivering;
      endpoint.close();
    },
  };
}
