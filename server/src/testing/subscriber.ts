import type { LiveHint } from '@redoubt/shared-contracts/live';
import Pusher from 'pusher-js';
import type { Client } from './client';
import { eventually } from './eventually';

const connections: Pusher[] = [];
afterEach(() => connections.splice(0).forEach((pusher) => pusher.disconnect()));

type Authorize = (request: {
  socket_id: string;
  channel_name: string;
}) => Promise<{ auth: string }>;

/** The real pusher-js, kept to the test's own server. */
export function subscribeWith(serverUrl: string, channelName: string, authorize: Authorize) {
  const { hostname, port } = new URL(serverUrl);
  const pusher = new Pusher('redoubt', {
    cluster: 'local',
    wsHost: hostname,
    wsPort: Number(port),
    wssPort: Number(port),
    wsPath: '/api/live',
    forceTLS: false,
    enabledTransports: ['ws'],
    channelAuthorization: {
      customHandler: ({ socketId, channelName }, done) =>
        void authorize({ socket_id: socketId, channel_name: channelName }).then(
          (auth) => done(null, auth),
          (error) => done(error, null),
        ),
    },
  });
  connections.push(pusher);

  const events: string[] = [];
  const hints: (LiveHint & { action: string })[] = [];
  pusher.subscribe(channelName).bind_global((action: string, data?: { hints?: LiveHint[] }) => {
    events.push(action);
    hints.push(...(data?.hints ?? []).map((hint) => ({ action, ...hint })));
  });
  return {
    pusher,
    channelName,
    events,
    hints,
    hears: (event: string) => eventually(() => expect(events).toContain(event)),
    getsHint: (hint: object) =>
      eventually(() => expect(hints).toContainEqual(expect.objectContaining(hint))),
  };
}

export async function subscribe(client: Client) {
  const { channel } = await client.get('/live/channel');
  const subscriber = subscribeWith(client.server.url, channel, (request) =>
    client.post('/live/auth', request),
  );
  await subscriber.hears('pusher:subscription_succeeded');
  return subscriber;
}
