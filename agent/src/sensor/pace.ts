import { isRoutine } from '@redoubt/detection';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';

const ALERT_REST_MS = 3;
const EASY_REST_MS = 80;
/** So many looks in a row with nothing but routine writes are a build or a database at work. */
const ROUTINE_LOOKS = 8;

/** How long the sensor pauses after catching up. In a pause, a file's many writes become one look. */
export class Pace {
  private routineLooks = 0;

  get restMs(): number {
    return this.routineLooks >= ROUTINE_LOOKS ? EASY_REST_MS : ALERT_REST_MS;
  }

  /** To be told of each look at a file that the system named, with what came of it. */
  looked(events: FileEvent[], isVerdictPending: boolean): void {
    this.routineLooks = !isVerdictPending && events.every(isRoutine) ? this.routineLooks + 1 : 0;
  }

  /** What starts after a quiet spell is other work. */
  idled(): void {
    this.routineLooks = Math.min(this.routineLooks, ROUTINE_LOOKS - 2);
  }
}
