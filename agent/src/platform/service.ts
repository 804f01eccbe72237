/** How the agent is stopped and restarted, by a service manager or from a terminal. */
export interface Service {
  /** Aborts when this process is asked to stop. */
  stopSignal(): AbortSignal;
  /** Asks another agent to stop cleanly. */
  requestStop(pid: number): void;
  /**
   * The service manager restarts the agent after the first, and never after the second. After the
   * third, the agent's supervisor tries the next version.
   */
  exitCodes: { restart: number; revoked: number; upgrade: number };
}
