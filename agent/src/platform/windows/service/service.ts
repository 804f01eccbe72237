import type { Service } from '../../service';
import { onStopEvent, setStopEvent } from './stop-event';

export const service: Service = {
  stopSignal() {
    const stop = new AbortController();
    // Ctrl+C, Ctrl+Break, and closing the window.
    for (const name of ['SIGINT', 'SIGBREAK', 'SIGHUP']) process.on(name, () => stop.abort());
    onStopEvent(() => stop.abort());
    return stop.signal;
  },
  requestStop: setStopEvent,
  /** The service outlives upgrades, so every later agent must keep to these. */
  exitCodes: { restart: 75, revoked: 77, upgrade: 76 },
};
