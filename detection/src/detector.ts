import type { TelemetryEvent } from '@redoubt/shared-contracts/telemetry';
import { Burst, EVIDENCE_KEPT_MS, type Detection } from './burst';
import { Recent } from './recent';
import { Originals } from './signals/originals';
import { ReplacedByCopy } from './signals/replaced-by-copy';
import type { Evidence, SignalSource } from './signals/signal';
import { TurnedRandom } from './signals/turned-random';

export type { Detection };

const MOST_ACTORS = 1000;

/** Turns the events of one host into findings. Time comes from the caller, never from a clock. */
export class Detector {
  private readonly originals = new Originals();
  private readonly sources: SignalSource[] = [
    new TurnedRandom(this.originals),
    new ReplacedByCopy(this.originals),
  ];
  private readonly bursts = new Recent<Burst>(EVIDENCE_KEPT_MS, MOST_ACTORS);
  private readonly unreported = new Set<Burst>();

  /** Whether a later `collect` has something to give, even if no more events arrive. */
  get hasUnreported(): boolean {
    return this.unreported.size > 0;
  }

  observe(event: TelemetryEvent): void {
    for (const source of this.sources) {
      const evidence = source.observe(event);
      if (evidence) this.weigh(evidence);
    }
    this.originals.observe(event);
  }

  /** The findings that are due: an attack's first at once, and then one a second. */
  collect(now: number): Detection[] {
    return this.report(
      [...this.unreported].filter((burst) => burst.isDue(now)),
      now,
    );
  }

  /** Every finding that is waiting, due or not. */
  flush(now: number): Detection[] {
    return this.report([...this.unreported], now);
  }

  private report(bursts: Burst[], now: number): Detection[] {
    for (const burst of bursts) this.unreported.delete(burst);
    return bursts.flatMap((burst) => burst.report(now) ?? []);
  }

  private weigh(evidence: Evidence): void {
    const actor = actorOf(evidence);
    const earlier = this.bursts.get(actor, evidence.at);
    const burst = earlier && !earlier.isOver(evidence.at) ? earlier : new Burst();
    burst.add(evidence);
    this.bursts.set(actor, burst);
    if (burst.hasUnreported) this.unreported.add(burst);
  }
}

/** A guessed process does not split the evidence, or a wavering guess would hide an attack. */
function actorOf({ process, folder, drill }: Evidence): string {
  const writer = process?.attribution === 'certain' ? [process.pid, process.start_time] : folder;
  return JSON.stringify([writer, drill]);
}
