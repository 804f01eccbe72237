/** The other programs that an upgrade runs. */
export interface Tools {
  /** Resolves to what it printed. If it fails, the `Failure` is `failed`, a colon and the cause. */
  run(
    command: [string, ...string[]],
    failed: string,
    limits: { signal: AbortSignal; timeout?: number },
  ): Promise<string>;
  /** Whether `run` started this process. */
  isOwn(pid: number): boolean;
}
