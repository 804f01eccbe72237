import type { DeliveredCommand } from '@redoubt/shared-contracts/agent-protocol';
import { ZodError } from 'zod';
import { Failure } from '../failure';
import { say, warn } from '../terminal';
import type { Journal, Outcome } from './journal';

type Done = Omit<Outcome, 'state'>;

export interface Handler {
  /** Throws a `Failure` to fail with its message. With no answer, the next start ends it. */
  run(data: unknown, id: string): Done | undefined | Promise<Done | undefined>;
  /** Twice is no worse than once, so it runs even when a full disk keeps it out of the journal. */
  repeatable?: true;
  /** It does not hold up the others: a kill must not wait for a drill. */
  slow?: true;
  /** It waits for no other, and none waits for it: a restore must not wait for a download. */
  unqueued?: true;
  /** Goes on with one that is found unfinished at a start. It answers as `run` does. */
  resume?: (id: string) => Promise<Done | undefined>;
  /** What it means to find it unfinished at a start, where that is no failure. */
  afterRestart?: string;
}

export type Handlers = Map<string, Handler>;

const INTERRUPTED =
  'The agent stopped before it could finish. It may have taken effect, and is not run again.';

/** Carries out the server's commands in their order, each at most once. */
export class CommandRunner {
  private readonly queues = { quick: Promise.resolve(), slow: Promise.resolve() };
  private unqueued: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly journal: Journal,
    private readonly handlers: Handlers,
    private readonly onResult: () => void,
  ) {
    for (const { id, type } of journal.unfinished()) {
      const { afterRestart: message, resume } = handlers.get(type) ?? {};
      if (resume) {
        this.track(outcomeOf(() => resume(id)).then((outcome) => this.end(id, type, outcome)));
        continue;
      }
      journal.end(
        id,
        message ? { state: 'done', message } : { state: 'failed', message: INTERRUPTED },
      );
    }
  }

  accept(commands: DeliveredCommand[]): void {
    for (const command of commands) {
      if (this.journal.recognise(command.id)) continue;
      const deadline = performance.now() + command.expires_in_ms;
      const isJournalled = this.journal.begin(command.id, command.type);
      const carryOut = async (): Promise<void> =>
        this.end(command.id, command.type, await this.execute(command, deadline, isJournalled));
      const handler = this.handlers.get(command.type);
      const queue = handler?.slow ? 'slow' : 'quick';
      if (handler?.unqueued) this.track(carryOut());
      else this.queues[queue] = this.queues[queue].then(carryOut);
    }
  }

  /** Resolves when all that was accepted has been carried out. */
  async idle(): Promise<void> {
    await Promise.all([...Object.values(this.queues), this.unqueued]);
  }

  private track(work: Promise<void>): void {
    this.unqueued = Promise.all([this.unqueued, work]);
  }

  private end(id: string, type: string, outcome: Outcome | undefined): void {
    if (!outcome) return;
    this.journal.end(id, outcome);
    (outcome.state === 'done' ? say : warn)(`Command ${type}: ${outcome.message}`);
    this.onResult();
  }

  private async execute(
    { id, type, data }: DeliveredCommand,
    deadline: number,
    isJournalled: boolean,
  ): Promise<Outcome | undefined> {
    const handler = this.handlers.get(type);
    if (!handler) return failed(`This agent does not offer ${type}.`);
    if (performance.now() >= deadline) return failed('It expired before its turn came.');
    if (!isJournalled && !handler.repeatable) {
      return failed('It was not run, as the agent cannot write to its state folder.');
    }
    return outcomeOf(() => handler.run(data ?? {}, id));
  }
}

const failed = (message: string): Outcome => ({ state: 'failed', message });

async function outcomeOf(work: () => ReturnType<Handler['run']>): Promise<Outcome | undefined> {
  try {
    const done = await work();
    return done && { state: 'done', ...done };
  } catch (error) {
    if (error instanceof Failure) return failed(error.message);
    if (error instanceof ZodError) return failed('This agent cannot read its data. Upgrade it.');
    return failed(`It met an unexpected fault: ${String(error)}`);
  }
}
