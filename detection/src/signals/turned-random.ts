import type { TelemetryEvent } from '@redoubt/shared-contracts/telemetry';
import type { Originals } from './originals';
import { withTypeLoss, type Evidence, type SignalKind, type SignalSource } from './signal';

const TURNED_RANDOM: SignalKind = {
  id: 'content-turned-random',
  weight: 35,
  phrase: 'turned into random-looking bytes',
};

/** A file is rewritten in place, or another is renamed over it, and it now looks random. */
export class TurnedRandom implements SignalSource {
  constructor(private readonly originals: Originals) {}

  observe(event: TelemetryEvent): Evidence | undefined {
    if (event.kind === 'file.deleted') return undefined;
    const { at, path, before, after, folder, process, drill } = event;
    if (!before || !after?.random || !this.originals.heldOne(event)) return undefined;

    return {
      at,
      folder,
      process,
      drill,
      signals: withTypeLoss(TURNED_RANDOM, before),
      file: {
        path,
        action: 'rewritten',
        at: new Date(at).toISOString(),
        size: after.size,
        entropy_before: before.entropy,
        entropy_after: after.entropy,
      },
    };
  }
}
