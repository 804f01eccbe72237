import { fileURLToPath } from 'node:url';
import { agentVersion } from '../../agent/package.json';
import { version } from '../../package.json';

/** This file and the bundle lie equally deep, so one path serves both. */
export const PACKAGE_ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const PRODUCT_NAME = 'Redoubt';
export const VERSION: string = version;
export const AGENT_VERSION: string = agentVersion;
