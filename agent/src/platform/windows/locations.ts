/** Where an installed agent keeps things. */
import { join } from 'node:path';

export const PRODUCT_NAME = 'Redoubt Agent';

export const PROGRAM_FOLDER = join(process.env.ProgramFiles ?? 'C:\\Program Files', PRODUCT_NAME);
export const STATE_FOLDER = join(process.env.ProgramData ?? 'C:\\ProgramData', PRODUCT_NAME);

/** A folder for each version, and the pointers to them. */
export const VERSIONS_FOLDER = join(PROGRAM_FOLDER, 'versions');
/** The service runs from a copy of its own, so an upgrade never has to replace a running program. */
export const SERVICE_FOLDER = join(PROGRAM_FOLDER, 'service');
/** For administrators only, as a proxy's address may hold a password. */
export const SETTINGS_FOLDER = join(PROGRAM_FOLDER, 'settings');

export const LOG_FILE = join(STATE_FOLDER, 'agent.log');
