import { setTimeout as sleep } from 'node:timers/promises';
import { LOG_FILE } from '../locations';
import { requireTrustedStateFolder } from '../secret-store';
import { runAsService } from './dispatcher';
import { BoundedLog } from './log';
import { loadSettings, SETTINGS_FILE } from './settings';
import { onStopEvent } from './stop-event';
import { Supervisor } from './supervisor';

/** The agent's last lines may still be in its pipes. */
const LAST_LINES_MS = 100;

/** What Windows starts as the service. */
export async function runService(): Promise<void> {
  await runAsService(async (stop) => {
    requireTrustedStateFolder();
    const log = new BoundedLog(LOG_FILE);
    const settings = loadSettings();
    if (!settings) {
      log.write(`${SETTINGS_FILE} is missing or damaged. Run the install command again.`);
      return 1;
    }
    onStopEvent(() => stop.abort());
    const code = await new Supervisor(settings, log, stop.signal).run();
    await sleep(LAST_LINES_MS);
    return code;
  });
  process.exit(0);
}
