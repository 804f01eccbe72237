import { sharedOrigin } from '@redoubt/detection';
import type { Writer } from '@redoubt/shared-contracts/telemetry';
import type { KnownProcess } from '../attribution/process-table';
import type { RawPath } from './raw-path';

const MOST_ACTORS = 8;

/** What the system has said of one name in a folder, since the sensor last looked at it. */
export interface Notice {
  /** Who changed it, in order. Empty when the system does not say. */
  actors: KnownProcess[];
  /** Who closed it after having it open for writing. */
  closer?: KnownProcess;
  /** Who moved the folder that it was in. */
  movers?: KnownProcess[];
  written: boolean;
  /** Who last made it or moved it in, and who last removed it or moved it out. */
  maker?: KnownProcess;
  remover?: KnownProcess;
  /** The last that was heard of it is that it was deleted. */
  isGone?: boolean;
  /** How it left, if the system says. */
  departure?: 'deleted' | 'moved';
  /** It came or left, and the system does not say which. */
  mayHaveLeft?: boolean;
}

export type NoticeListener = (name: RawPath, notice: Notice) => void;

export function merged(earlier: Notice | undefined, later: Notice): Notice {
  if (!earlier) return later;
  const others = earlier.actors.filter((actor) => !later.actors.includes(actor));
  return {
    actors: [...others, ...later.actors].slice(-MOST_ACTORS),
    closer: later.closer ?? earlier.closer,
    movers: later.movers ?? earlier.movers,
    written: earlier.written || later.written,
    maker: later.maker ?? earlier.maker,
    remover: later.remover ?? earlier.remover,
    isGone: later.isGone,
    departure: later.departure ?? earlier.departure,
    mayHaveLeft: earlier.mayHaveLeft || later.mayHaveLeft,
  };
}

function actorsOf(notice: Notice | undefined): KnownProcess[] {
  return notice?.actors.length ? notice.actors : notice?.closer ? [notice.closer] : [];
}

/** Every process that these notices name. */
export function writersOf(...notices: (Notice | undefined)[]): Writer[] {
  const actors = notices.flatMap((notice) => [...actorsOf(notice), ...(notice?.movers ?? [])]);
  return [...new Set(actors)].map((actor) => actor.asWriter());
}

/** Of several that changed a file between two looks, only a parent that they share is certain. */
export function writerOf(notice: Notice | undefined): Writer {
  const [first, ...rest] = actorsOf(notice).map((actor) => ({ at: 0, ...actor.asWriter() }));
  if (!first) return {};
  let shared = first;
  for (const next of rest) {
    shared = sharedOrigin(shared, next);
    if (shared.process?.attribution !== 'certain') break;
  }
  return { process: shared.process, lineage: shared.lineage };
}
