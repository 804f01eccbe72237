import { sharedOrigin } from '@redoubt/detection';
import type { Writer } from '@redoubt/shared-contracts/telemetry';
import type { RawChange } from '../platform/file-sensor';
import type { KnownProcess } from '../platform/processes';

const MAX_ACTORS = 8;

export function merged(earlier: RawChange | undefined, later: RawChange): RawChange {
  if (!earlier) return later;
  const others = earlier.actors.filter((actor) => !later.actors.includes(actor));
  return {
    actors: [...others, ...later.actors].slice(-MAX_ACTORS),
    closer: later.closer ?? earlier.closer,
    movers: later.movers ?? earlier.movers,
    written: earlier.written || later.written,
    isOpen: later.isOpen,
    isOpening: later.isOpening,
    creator: later.creator ?? earlier.creator,
    remover: later.remover ?? earlier.remover,
    isGone: later.isGone,
    removal: later.removal ?? earlier.removal,
    mayBeRemoved: earlier.mayBeRemoved || later.mayBeRemoved,
  };
}

function actorsOf(change: RawChange | undefined): KnownProcess[] {
  return change?.actors.length ? change.actors : change?.closer ? [change.closer] : [];
}

/** Every process that these changes name. */
export function writersOf(...changes: (RawChange | undefined)[]): Writer[] {
  const actors = changes.flatMap((change) => [...actorsOf(change), ...(change?.movers ?? [])]);
  return [...new Set(actors)].map((actor) => actor.asWriter());
}

/** Of several that changed a file between two inspections, only a parent that they share is certain. */
export function writerOf(change: RawChange | undefined): Writer {
  const [first, ...rest] = actorsOf(change).map((actor) => ({ at: 0, ...actor.asWriter() }));
  if (!first) return {};
  let shared = first;
  for (const next of rest) {
    shared = sharedOrigin(shared, next);
    if (shared.process?.attribution !== 'certain') break;
  }
  return { process: shared.process, lineage: shared.lineage };
}
