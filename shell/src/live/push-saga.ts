import type { LiveHint } from '@redoubt/shared-contracts/live';
import type { LiveChannel } from '@redoubt/shared-contracts/live-channel';
import { buffers, eventChannel } from 'redux-saga';
import { call, delay, put, race, take, type SagaGenerator } from 'typed-redux-saga';
import { whileAtWork } from '../session/while-at-work';
import type { Services } from '../shell';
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
const LONGEST_RETRY_MS = 8000;
const SUBSCRIBE_DEADLINE_MS = 20_000;

/** Relays pushes to the bus until the subscription is lost. Returns whether it ever held. */
function* listen(services: Services, organization: string): SagaGenerator<boolean> {
  const { request, bus, connectPush } = services;
  // Asked for each time, because a channel is renamed whenever someone loses access to it.
  const answer = yield* call(() =>
    request<LiveChannel>({ path: '/live/channel', organization, quiet: true }).catch(() => null),
  );
  if (!answer) return false;
  const events = eventChannel<PushEvent>(
    (emit) => connectPush(services, { organization, channel: answer.channel }, emit),
    buffers.expanding(),
  );
  try {
    const { first } = yield* race({ first: take(events), late: delay(SUBSCRIBE_DEADLINE_MS) });
    if (first?.type !== 'subscribed') return false;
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
export function* pushSaga(services: Services): SagaGenerator<void> {
  yield* whileAtWork(function* (organization) {
    try {
      yield* put(live.actions.changed('connecting'));
      let pause = FIRST_RETRY_MS;
      while (true) {
        const held = yield* call(listen, services, organization);
        pause = held ? FIRST_RETRY_MS : Math.min(pause * 2, LONGEST_RETRY_MS);
        yield* put(live.actions.changed('down'));
        // Spread out, so that a restarted server does not meet every tab at once.
        yield* delay(pause * (0.5 + Math.random() / 2));
      }
    } finally {
      yield* put(live.actions.changed('idle'));
    }
  });
}
