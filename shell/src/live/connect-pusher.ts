import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import { CHANNEL_RETIRED, LIVE_ACTIONS, type LiveMessage } from '@redoubt/shared-contracts/live';
import type { default as Pusher, Options } from 'pusher-js';
import { idle } from './idle';
import type { ConnectPush } from './push-saga';

function endpoint({ push, api_base_url }: ConsoleConfig): Options {
  // Any other transport would fall back to Pusher's own hosts.
  const common: Options = { cluster: push.cluster, enabledTransports: ['ws', 'wss'] };
  if (!push.on_premises) return common;
  const api = new URL(api_base_url, window.location.origin);
  const forceTLS = api.protocol === 'https:';
  const port = Number(api.port || (forceTLS ? 443 : 80));
  return {
    ...common,
    forceTLS,
    wsHost: api.hostname,
    wsPort: port,
    wssPort: port,
    wsPath: `${api.pathname}/live`,
  };
}

/**
 * pusher-js is fetched on first use, which keeps it out of the sign-in page. It waits for the browser
 * to be idle, so that the screen which the tab was opened for is drawn first.
 */
async function loadPusher(): Promise<typeof Pusher> {
  await idle();
  return (await import(/* webpackChunkName: "pusher" */ 'pusher-js')).default;
}

export const connectPusher: ConnectPush = ({ config, api }, { organization, channel }, emit) => {
  let pusher: Pusher | undefined;
  let closed = false;
  const lost = (): void => emit({ type: 'lost' });

  loadPusher().then((Client) => {
    if (closed) return;
    pusher = new Client(config.push.key, {
      ...endpoint(config),
      // A connection that drops silently is detected within 40 seconds.
      activityTimeout: 30_000,
      pongTimeout: 10_000,
      channelAuthorization: {
        customHandler({ socketId, channelName }, done) {
          const body = { socket_id: socketId, channel_name: channelName };
          api({
            method: 'POST',
            path: '/live/auth',
            body,
            organization,
            quiet: true,
          }).then(
            (auth) => done(null, auth),
            (error: Error) => done(error, null),
          );
        },
      },
    });
    pusher.connection.bind('state_change', ({ current }: { current: string }) => {
      if (current !== 'connected') lost();
    });
    const subscription = pusher.subscribe(channel);
    subscription.bind('pusher:subscription_succeeded', () => emit({ type: 'subscribed' }));
    subscription.bind('pusher:subscription_error', lost);
    subscription.bind(CHANNEL_RETIRED, lost);
    for (const action of LIVE_ACTIONS) {
      subscription.bind(action, ({ hints }: LiveMessage) => emit({ type: 'hints', hints }));
    }
  }, lost);

  return () => {
    closed = true;
    const closing = pusher;
    closing?.connection.unbind_all();
    // After the current event, whose handler in pusher-js would otherwise reconnect.
    queueMicrotask(() => closing?.disconnect());
  };
};
