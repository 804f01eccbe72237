/** The polls that this process holds open, and the way to wake them from any process. */
import type { ServerResponse } from 'node:http';
import type { ServingConfig } from '../config/config';
import type { Database } from '../database/database';
import { chunksOf } from '../database/queries';
import type { Log } from '../log';
import { createRateLimiter } from './rate-limiter';

const TOPIC = 'redoubt_wake_v1';

/** As many as fit in one notification. */
const IDS_IN_A_MESSAGE = 150;
/** Beyond this the whole organization is woken. A batch of polls has no more. */
const MAX_IDS = 500;

/** Each woken poll reads the database, so a large fleet is woken a slice at a time. */
const WAKING = { polls: 20, everyMs: 50 };

/** Enough to keep 5,000 places filled. */
const HOLDS_A_SECOND = 250;

/** The connection of a poll, which the agent may close. */
export type PollConnection = Pick<ServerResponse, 'closed' | 'once' | 'off'>;

/** `refused`: there was no room, or no longer is. */
export type HoldEnd = 'woken' | 'over' | 'refused';

export interface PollWatch {
  /** An urgent poll takes the place of one that is not, if there is no other room. */
  hold: (options: { ms: number; urgent: boolean; line?: PollConnection }) => Promise<HoldEnd>;
  end: () => void;
}

export interface HeldPolls {
  /** Call it before looking for a new policy or commands, so that what is committed meanwhile is not missed. */
  watch: (organizationId: string, agentId: string) => PollWatch;
  /**
   * Has these agents, or all of the organization's, look for a new policy and commands, on every
   * server process. Inside a transaction, it happens only if and when that commits.
   */
  wake: (organizationId: string, agentIds?: string[]) => void;
  /** How many are held now. */
  count: () => number;
  /** Answers them all, and holds no more. */
  stop: () => void;
}

interface Watcher {
  agentId: string;
  woken: boolean;
  finish?: (end: HoldEnd) => void;
}

interface Wake {
  organizationId: string;
  agentIds?: string[];
}

export async function startHeldPolls({
  config,
  database,
  log,
}: {
  config: ServingConfig;
  database: Database;
  log: Log;
}): Promise<HeldPolls> {
  const byOrganization = new Map<string, Set<Watcher>>();
  const held = { urgent: new Set<Watcher>(), ordinary: new Set<Watcher>() };
  const toWake = new Set<Watcher>();
  let waking: NodeJS.Timeout | undefined;
  let stopped = false;

  // Holds that start together end together, so a burst would return on top of the usual load, round after round.
  const mayStart = createRateLimiter(HOLDS_A_SECOND * Math.max(1, config.heldPolls / 5000));

  const count = (): number => held.urgent.size + held.ordinary.size;

  function wakeSlice(): void {
    const slice = [...toWake].slice(0, WAKING.polls);
    for (const watcher of slice) watcher.finish?.('woken');
    waking = toWake.size ? setTimeout(wakeSlice, WAKING.everyMs) : undefined;
  }

  function wakeAll(watchers: Watcher[]): void {
    for (const watcher of watchers) {
      watcher.woken = true;
      // A command for a few hosts does not queue behind a policy for thousands.
      if (watchers.length <= WAKING.polls) watcher.finish?.('woken');
      else if (watcher.finish) toWake.add(watcher);
    }
    if (!waking) wakeSlice();
  }

  function makeRoom(urgent: boolean): boolean {
    if (stopped) return false;
    if (count() < config.heldPolls) return urgent || mayStart();
    const [longestHeld] = urgent ? held.ordinary : [];
    longestHeld?.finish?.('refused');
    return !!longestHeld;
  }

  function hold(watcher: Watcher, options: Parameters<PollWatch['hold']>[0]): Promise<HoldEnd> {
    const { ms, urgent, line } = options;
    if (line?.closed) return Promise.resolve('over');
    if (watcher.woken) return Promise.resolve('woken');
    if (!makeRoom(urgent)) return Promise.resolve('refused');
    const place = urgent ? held.urgent : held.ordinary;
    return new Promise((resolve) => {
      const over = (): void => watcher.finish?.('over');
      const timer = setTimeout(over, ms);
      line?.once('close', over);
      place.add(watcher);
      watcher.finish = (end) => {
        watcher.finish = undefined;
        clearTimeout(timer);
        line?.off('close', over);
        place.delete(watcher);
        toWake.delete(watcher);
        resolve(end);
      };
    });
  }

  await database.listen(TOPIC, {
    onMessage(payload) {
      const { organizationId, agentIds } = JSON.parse(payload) as Wake;
      const watchers = [...(byOrganization.get(organizationId) ?? [])];
      const named = agentIds && new Set(agentIds);
      wakeAll(watchers.filter(({ agentId }) => named?.has(agentId) ?? true));
    },
    onGap: () => wakeAll([...byOrganization.values()].flatMap((watchers) => [...watchers])),
  });

  return {
    count,
    watch(organizationId, agentId) {
      const watcher: Watcher = { agentId, woken: false };
      const watchers = byOrganization.get(organizationId) ?? new Set();
      byOrganization.set(organizationId, watchers.add(watcher));
      return {
        hold: (options) => hold(watcher, options),
        end() {
          watchers.delete(watcher);
          if (!watchers.size) byOrganization.delete(organizationId);
        },
      };
    },
    wake(organizationId, ids) {
      const lists =
        ids && ids.length <= MAX_IDS ? [...chunksOf(ids, IDS_IN_A_MESSAGE)] : [undefined];
      for (const agentIds of lists) {
        const message = JSON.stringify({ organizationId, agentIds } satisfies Wake);
        database.afterCommit(() => {
          // The change is committed, and the agent's next poll finds it in any case.
          database.broadcast(TOPIC, message).catch((err: unknown) => {
            log.warn({ err }, 'Held polls could not be woken');
          });
        });
      }
    },
    stop() {
      stopped = true;
      clearTimeout(waking);
      for (const watcher of [...held.urgent, ...held.ordinary]) watcher.finish?.('refused');
    },
  };
}
