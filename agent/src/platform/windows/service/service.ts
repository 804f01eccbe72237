import type { Service } from '../../service';
import { onStopEvent, setStopEvent } from './stop-event';

/** Tells the service that the agent was asked to stop. Whoever kills a process can make its code 0. */
export const STOPPED_EXIT_CODE = 78;

export const service: Service = {
  stopSignal() {
    const stop = new AbortController();
    // Ctrl+C, Ctrl+Break, and closing the window.
    for (const name of ['SIGINT', 'SIGBREAK', 'SIGHUP']) process.on(name, () => stop.abort());
    onStopEvent(() => {
      if (process.env.REDOUBT_AGENT_SUPERVISOR) process.exitCode = STOPPED_EXIT_CODE;
      stop.abort();
    });
    return stop.signal;
  },
  requestStop: setStopEvent,
  /** The service outlives upgrades, so every later agent must keep to these. */
  exitCodes: { restart: 75, revoked: 77, upgrade: 76 },
};
