import type { PendingHint } from './channels';

export const BATCH_INTERVAL = 250;
export const MAX_IDS = 20;

export interface Batcher {
  add: (hint: PendingHint) => void;
  /** Sends what is waiting, and takes no more. */
  stop: () => Promise<void>;
}

/** No ids means "too many to list", and stays so whatever is added. */
function mergeIds(one: string[], other: string[]): string[] {
  if (!one.length || !other.length) return [];
  const ids = [...new Set([...one, ...other])];
  return ids.length <= MAX_IDS ? ids : [];
}

/**
 * Sends a hint at once after an idle period, and otherwise a batch at each interval. While a send is
 * slow the hints merge, so what waits is bounded. `send` must not reject.
 */
export function createBatcher(
  send: (hints: PendingHint[]) => Promise<void>,
  interval = BATCH_INTERVAL,
): Batcher {
  const waiting = new Map<string, PendingHint>();
  let timer: NodeJS.Timeout | undefined;
  let sending = Promise.resolve();
  let stopped = false;

  async function sendWaiting(): Promise<void> {
    const hints = [...waiting.values()];
    waiting.clear();
    if (hints.length) await send(hints);
  }

  function tick(): void {
    if (!waiting.size) {
      timer = undefined;
      return;
    }
    sending = sendWaiting().then(() => {
      if (!stopped) timer = setTimeout(tick, interval);
    });
  }

  return {
    add(hint) {
      if (stopped) return;
      const key = `${hint.action} ${hint.kind} ${hint.organization_id}`;
      const entity_ids = mergeIds((waiting.get(key) ?? hint).entity_ids, hint.entity_ids);
      waiting.set(key, { ...hint, entity_ids });
      // Not this instant, so that the hints of one commit leave together.
      timer ??= setTimeout(tick, 0);
    },
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await sending;
      await sendWaiting();
    },
  };
}
