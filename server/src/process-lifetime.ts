import { StartupError } from './startup-error';

export function reportFailure(error: unknown): never {
  console.error(error instanceof StartupError ? `redoubt: ${error.message}` : error);
  process.exit(1);
}

/** Ctrl+C under npm arrives twice, from the terminal and from npm, so repeats are ignored. */
export function stopOnSignal(stop: () => Promise<void>): void {
  let stopping: Promise<void> | undefined;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      stopping ??= stop().then(() => process.exit(0), reportFailure);
    });
  }
}
