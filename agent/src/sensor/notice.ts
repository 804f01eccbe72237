import { sharedOrigin } from '@redoubt/detection';
import type { KnownProcess, Writer } from '../attribution/process-table';
import type { RawPath } from './raw-path';

const MOST_ACTORS = 8;

/** What the system has said of one name in a folder, since the sensor last looked at it. */
export interface Notice {
  /** Who changed it, in order. Empty when the system does not say. */
  actors: KnownProcess[];
  /** Who closed it after having it open for writing. */
  closer?: KnownProcess;
  written: boolean;
  /** How it left, if the system says. */
  departure?: 'deleted' | 'moved';
}

export type NoticeListener = (name: RawPath, notice: Notice) => void;

export function merged(earlier: Notice | undefined, later: Notice): Notice {
  if (!earlier) return later;
  const others = earlier.actors.filter((actor) => !later.actors.includes(actor));
  return {
    actors: [...others, ...later.actors].slice(-MOST_ACTORS),
    closer: later.closer ?? earlier.closer,
    written: earlier.written || later.written,
    departure: later.departure ?? earlier.departure,
  };
}

/** Of several that changed a file between two looks, only a parent that they share is certain. */
export function writerOf(notice: Notice | undefined): Writer {
  const actors = notice?.actors.length ? notice.actors : notice?.closer ? [notice.closer] : [];
  const [first, ...rest] = actors.map((actor) => ({ at: 0, ...actor.asWriter() }));
  if (!first) return {};
  let shared = first;
  for (const next of rest) {
    shared = sharedOrigin(shared, next);
    if (shared.process?.attribution !== 'certain') break;
  }
  return { process: shared.process, lineage: shared.lineage };
}
