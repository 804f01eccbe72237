import { among } from '../database/queries';
import { sameSecret } from '../secrets/tokens';
import type { Services } from '../services';
import { createEndpoint, ON_PREMISES_KEY } from './endpoint';
import type { LiveEvent, Transport } from './transport';

const TOPIC = 'redoubt_live_v1';

/** Events go through the database to every server process, and from each to its own sockets. */
export async function onPremises(services: Omit<Services, 'live'>): Promise<Transport> {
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

  async function stillValid(credentialIds: string[]): Promise<Set<string>> {
    const sessions = database.unscoped
      .selectFrom('sessions')
      .select('id')
      .where(among('id', credentialIds))
      .where('expires_at', '>', now());
    const keys = database.unscoped
      .selectFrom('api_keys')
      .select('id')
      .where(among('id', credentialIds))
      .where('status', '=', 'active')
      .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now()));
    return new Set((await sessions.unionAll(keys).execute()).map((row) => row.id));
  }

  // Credentials are checked at each delivery, so no way of ending one has to remember the sockets.
  const inbox: string[] = [];
  async function deliverInbox(): Promise<void> {
    const events = inbox.splice(0).map((payload) => JSON.parse(payload) as LiveEvent);
    const listening = endpoint.credentialsOn(events.map((event) => event.channel));
    if (!listening.length) return;
    const valid = await stillValid(listening);
    endpoint.dropCredentials(listening.filter((id) => !valid.has(id)));
    for (const event of events) endpoint.deliver(event, valid);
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
      for (const event of events) await database.broadcast(TOPIC, JSON.stringify(event));
    },
    sign,
    upgrade: endpoint.upgrade,
    async close() {
      await delivering;
      endpoint.close();
    },
  };
}
