import type { LiveHint } from './live';

/** What can be said on the bus: facts in the past tense, to which nobody replies. */
export interface Facts {
  /** From a push, or from the remote that has just made the change. */
  'entities.changed': LiveHint;
  /** Pushes may have been missed before this moment, so anything on screen may be stale. */
  'live.subscribed': { organization_id: string };
}

export interface Bus {
  publish<Type extends keyof Facts>(type: Type, fact: Facts[Type]): void;
  /** Returns the function that ends the subscription. */
  subscribe<Type extends keyof Facts>(type: Type, handler: (fact: Facts[Type]) => void): () => void;
}

/** A handler that throws is reported to `onError`, and the others still run. */
export function createBus(onError: (error: unknown, type: string) => void): Bus {
  const subscriptions = new Set<{ type: string; handler: (fact: never) => void }>();
  return {
    publish(type, fact) {
      for (const subscription of [...subscriptions]) {
        if (subscription.type !== type) continue;
        try {
          subscription.handler(fact as never);
        } catch (error) {
          onError(error, type);
        }
      }
    },
    subscribe(type, handler) {
      const subscription = { type, handler };
      subscriptions.add(subscription);
      return () => subscriptions.delete(subscription);
    },
  };
}
