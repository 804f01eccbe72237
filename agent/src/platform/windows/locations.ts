/** Where an installed agent keeps things. */
import { join } from 'node:path';
import { readText } from './machine-registry';

export const PRODUCT_NAME = 'Redoubt Agent';

// Not from the environment, which any user can set and which may differ for a service.
const programFiles = readText('SOFTWARE\\Microsoft\\Windows\\CurrentVersion', 'ProgramFilesDir');
const programData = readText(
  'SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion\\ProfileList',
  'ProgramData',
);

export const PROGRAM_FOLDER = join(programFiles ?? 'C:\\Program Files', PRODUCT_NAME);
export const STATE_FOLDER = join(programData ?? 'C:\\ProgramData', PRODUCT_NAME);

/** A folder for each version, and the pointers to them. */
export const VERSIONS_FOLDER = join(PROGRAM_FOLDER, 'versions');
/** The service runs from a copy of its own, so an upgrade never has to replace a running program. */
export const SERVICE_FOLDER = join(PROGRAM_FOLDER, 'service');
/** For administrators only, as a proxy's address may hold a password. */
export const SETTINGS_FOLDER = join(PROGRAM_FOLDER, 'settings');

export const LOG_FILE = join(STATE_FOLDER, 'agent.log');
