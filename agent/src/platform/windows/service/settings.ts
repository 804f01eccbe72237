/** The options that the installer saves, and that the service gives the agent. */
import { join } from 'node:path';
import { z } from 'zod';
import { attempt } from '../../../failure';
import { SETTINGS_FOLDER } from '../locations';
import { secrets } from '../secret-store';

export const SETTINGS_FILE = join(SETTINGS_FOLDER, 'options.json');
export const AUTHORITY_FILE = join(SETTINGS_FOLDER, 'authority.pem');

const settings = z.object({
  /** Each is one word, such as `--watch=D:\Shares`. */
  options: z.array(z.string()),
  /** The proxy is here, so that its password is on no command line. */
  environment: z.record(z.string(), z.string()),
});
export type Settings = z.infer<typeof settings>;

/** Undefined if they are missing or damaged. An editor may have added a byte order mark. */
export function loadSettings(): Settings | undefined {
  return attempt(() => settings.parse(JSON.parse(secrets.read(SETTINGS_FILE).trim())));
}

export function saveSettings(value: Settings): void {
  secrets.write(SETTINGS_FILE, `${JSON.stringify(value, null, 2)}\n`);
}
