import { Batch, type Detection, type Verdict } from './report';
import type { Exhibit } from './tally';

/** After this long without damage an attack is over, and the next is judged afresh. */
const QUIET_MS = 30_000;
const FOLLOW_UP_MS = 1000;

/** An attack that has raised an alert. What follows is passed on without being weighed. */
export class Incident {
  /** When evidence last arrived. */
  at = 0;
  private unreported: Batch | undefined;
  private reportedAt: number | undefined;

  constructor(
    private readonly verdict: Verdict,
    /** Whether it speaks for all that descends from its actor. */
    readonly coversChildren: boolean,
  ) {}

  isOver(now: number): boolean {
    return !this.unreported && Math.abs(now - this.at) > QUIET_MS;
  }

  isDue(now: number): boolean {
    return this.reportedAt === undefined || Math.abs(now - this.reportedAt) >= FOLLOW_UP_MS;
  }

  add(exhibit: Exhibit): void {
    if (this.coversChildren) exhibit.state = 'spent';
    if (exhibit.alerted) return;
    exhibit.alerted = true;
    this.at = Math.max(this.at, exhibit.at);
    (this.unreported ??= new Batch()).add(exhibit.evidence);
  }

  /** The evidence that no earlier finding has counted. */
  report(now: number): Detection | undefined {
    const batch = this.unreported;
    this.unreported = undefined;
    this.reportedAt = now;
    return batch?.toDetection('alert', this.verdict);
  }
}
