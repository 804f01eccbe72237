import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure';

const DEADLINE_MS = 15_000;
const RECHECK_MS = 25;

/** One line of `redoubt-agent self-test`. It acts only on files and children that it has made. */
export interface SelfCheck {
  name: string;
  /** Gets an empty folder of its own. Says what it saw, or throws a `Failure` that says what it did not. */
  run(folder: string): string | Promise<string>;
}

export function ensure(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Failure(otherwise);
}

/** Resolves to the first answer that is truthy. */
export async function waitFor<Value>(
  read: () => Value | undefined | false,
  otherwise: string,
  deadlineMs = DEADLINE_MS,
): Promise<Value> {
  for (const start = performance.now(); ; await sleep(RECHECK_MS)) {
    const value = read();
    if (value) return value;
    ensure(performance.now() - start < deadlineMs, otherwise);
  }
}
