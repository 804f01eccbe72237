import type { LiveHint } from '@redoubt/shared-contracts/live';
import { buffers, eventChannel } from 'redux-saga';
import { call, delay, put, race, take, type SagaGenerator } from 'typed-redux-saga';
import type { Services } from '../core/services';
import { whileInOrganization } from '../session/while-in-organization';
import { idle } from './idle';
import { live } from './live-slice';

export type PushEvent =
  | { type: 'subscribed' }
  | { type: 'hints'; hints: LiveHint[] }
  /** The connection dropped, or the channel was refused or retired. */
  | { type: 'lost' };

export interface Subscription {
  organization: string;
  channel: string;
}

/** Opens the connection and subscribes. Returns the function that closes it. */
export type ConnectPush = (
  services: Services,
  subscription: Subscription,
  emit: (event: PushEvent) => void,
) => () => void;

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 8000;
const SUBSCRIBE_TIMEOUT_MS = 20_000;

/** Relays pushes to the bus until the subscription is lost. Returns whether it had succeeded. */
function* listen(
  services: Services,
  connectPush: ConnectPush,
  organization: string,
): SagaGenerator<boolean> {
  const { api, bus } = services;
  // Asked for each time, because a channel is renamed whenever someone loses access to it.
  const answer = yield* call(() =>
    api({ path: '/live/channel', organization, quiet: true }).catch(() => null),
  );
  if (!answer) return false;
  const events = eventChannel<PushEvent>(
    (emit) => connectPush(services, { organization, channel: answer.channel }, emit),
    buffers.expanding(),
  );
  try {
    const { first } = yield* race({ first: take(events), timedOut: delay(SUBSCRIBE_TIMEOUT_MS) });
    if (first?.type !== 'subscribed') return false;
    // Everything on screen is now fetched again, which must not delay its first drawing. Hints queue meanwhile.
    yield* call(idle);
    yield* put(live.actions.changed('live'));
    bus.publish('live.subscribed', { organization_id: organization });
    while (true) {
      const event = yield* take(events);
      if (event.type === 'lost') return true;
      if (event.type === 'hints')
        event.hints.forEach((hint) => bus.publish('entities.changed', hint));
    }
  } finally {
    events.close();
  }
}

/** Holds the tab's one subscription, to its organization's channel. */
export function* pushSaga(services: Services, connectPush: ConnectPush): SagaGenerator<void> {
  yield* whileInOrganization(function* (organization) {
    try {
      yield* put(live.actions.changed('connecting'));
      let backoff = FIRST_RETRY_MS;
      while (true) {
        const wasSubscribed = yield* call(listen, services, connectPush, organization);
        backoff = wasSubscribed ? FIRST_RETRY_MS : Math.min(backoff * 2, MAX_RETRY_MS);
        yield* put(live.actions.changed('down'));
        // With jitter, so that the tabs do not all reconnect at once after a server restart.
        yield* delay(backoff * (0.5 + Math.random() / 2));
      }
    } finally {
      yield* put(live.actions.changed('idle'));
    }
  });
}
