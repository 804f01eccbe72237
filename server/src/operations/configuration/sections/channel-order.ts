/** Escalations name other channels, so their changes need an order in which each is allowed. */

/** What a channel's saving and removal depend on. Channels are known by any key. */
export interface Links {
  coversAll: boolean;
  steps: string[];
}

/**
 * `finish` gives a channel its final state, or removes it. The others come first where channels wait
 * for each other: `prepare` saves all but its steps, and `unlink` only takes its steps out.
 */
export interface Move {
  key: string;
  action: 'finish' | 'prepare' | 'unlink';
}

function isAllowed(state: Map<string, Links>, max: number, key: string, links?: Links): boolean {
  const leadingHere = [...state].flatMap(([other, theirs]) =>
    other !== key && theirs.steps.includes(key) ? theirs : [],
  );
  if (!links) return !leadingHere.length;
  if (!state.has(key) && state.size >= max) return false;
  if (!links.coversAll && leadingHere.some(({ coversAll }) => coversAll)) return false;
  return links.steps.every(
    (step) => state.has(step) && (step === key || !links.coversAll || state.get(step)?.coversAll),
  );
}

/**
 * `wanted` holds those that change, with undefined for a removal, and its order is kept where it can
 * be. What no order allows comes last, so that its refusal gives the reason.
 */
export function orderMoves(
  stored: Map<string, Links>,
  wanted: Map<string, Links | undefined>,
  max: number,
): Move[] {
  const [state, pending] = [new Map(stored), new Map(wanted)];
  const moves: Move[] = [];
  const has = (key: string, action: Move['action']): boolean =>
    moves.some((move) => move.key === key && move.action === action);

  function candidates(): (Move & { links?: Links })[] {
    const all = [...pending].map(([key, links]) => ({ key, links, now: state.get(key) }));
    return [
      ...all.map(({ key, links }) => ({ key, action: 'finish' as const, links })),
      ...all.flatMap(({ key, links }) =>
        links?.steps.length && !has(key, 'prepare')
          ? { key, action: 'prepare' as const, links: { ...links, steps: [] } }
          : [],
      ),
      ...all.flatMap(({ key, now }) =>
        now?.steps.length ? { key, action: 'unlink' as const, links: { ...now, steps: [] } } : [],
      ),
    ];
  }

  for (;;) {
    const all = candidates();
    const next = all.find(({ key, links }) => isAllowed(state, max, key, links)) ?? all[0];
    if (!next) return moves;
    const { key, action, links } = next;
    moves.push({ key, action });
    if (links) state.set(key, links);
    else state.delete(key);
    if (action === 'finish') pending.delete(key);
  }
}
