import type { Service } from '../service';

export const service: Service = {
  /** Repeated signals are absorbed: npx passes on a Ctrl+C that the terminal has already sent. */
  stopSignal() {
    const stop = new AbortController();
    for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stop.abort());
    // Node undoes what nohup sets up, but not its redirection of the output.
    process.on('SIGHUP', () => process.stdout.isTTY && stop.abort());
    return stop.signal;
  },
  requestStop: (pid) => void process.kill(pid, 'SIGTERM'),
  /** The installer's systemd unit and supervise.sh name these. */
  exitCodes: { restart: 75, revoked: 77, upgrade: 76 },
};
