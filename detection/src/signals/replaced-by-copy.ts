import type { FileDeleted, TelemetryEvent } from '@redoubt/shared-contracts/telemetry';
import { likeness, MOMENT_MS, type Copy } from './likeness';
import type { Originals } from './originals';
import { withTypeLoss, type Evidence, type SignalKind, type SignalSource } from './signal';
import { Unpaired } from './unpaired';

const REPLACED: SignalKind = {
  id: 'original-replaced-by-random-copy',
  weight: 35,
  phrase: 'gave way to a random-looking copy',
};

/** How long after its copy an original may be deleted. */
const COPY_KEPT_MS = 10 * 60_000;

/** A random-looking file appears and the file it was made from is deleted, in either order. */
export class ReplacedByCopy implements SignalSource {
  private readonly copies = new Unpaired<Copy>(COPY_KEPT_MS);
  private readonly deletions = new Unpaired<FileDeleted>(MOMENT_MS);

  constructor(private readonly originals: Originals) {}

  observe(event: TelemetryEvent): Evidence | undefined {
    this.copies.remove(event.path);
    if (event.kind === 'file.deleted') return this.onDeletion(event);
    if (event.kind === 'file.renamed') this.copies.remove(event.previous_path);

    const { after } = event;
    if (after?.random) return this.onRandomWrite({ ...event, after });
    // The file is back, as after a checkout or an editor's save.
    if (after?.size) this.deletions.remove(event.path);
    return undefined;
  }

  private onDeletion(deletion: FileDeleted): Evidence | undefined {
    if (!this.originals.heldOne(deletion)) return undefined;
    const copy = closest(this.copies.near(deletion), (each) => likeness(deletion, each));
    if (copy) return this.pair(deletion, copy);
    this.deletions.add(deletion);
    return undefined;
  }

  private onRandomWrite(copy: Copy): Evidence | undefined {
    // Rewriting an original is a signal of its own, and one file must count once.
    if (copy.before && this.originals.heldOne(copy)) return undefined;
    if (this.copies.wasPaired(copy)) return undefined;
    const deletion = closest(this.deletions.near(copy), (each) => likeness(each, copy));
    if (deletion) return this.pair(deletion, copy);
    this.copies.add(copy);
    return undefined;
  }

  private pair(deletion: FileDeleted, copy: Copy): Evidence {
    this.deletions.remove(deletion.path);
    this.copies.markPaired(copy);
    const at = Math.max(deletion.at, copy.at);
    return {
      at,
      folder: deletion.folder,
      process: copy.process ?? deletion.process,
      drill: deletion.drill,
      signals: withTypeLoss(REPLACED, deletion.before),
      file: {
        path: deletion.path,
        action: 'replaced',
        new_path: copy.path,
        at: new Date(at).toISOString(),
        size: copy.after.size,
        entropy_before: deletion.before?.entropy,
        entropy_after: copy.after.entropy,
      },
    };
  }
}

function closest<Event>(events: Event[], fit: (event: Event) => number): Event | undefined {
  let best: Event | undefined;
  let bestFit = 0;
  for (const event of events) {
    const eventFit = fit(event);
    if (eventFit > bestFit) [best, bestFit] = [event, eventFit];
  }
  return best;
}
