import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import { createRequiredContext } from './required-context';

/** As fetched when the tab started. */
export const [ConfigContext, useConfig] = createRequiredContext<ConsoleConfig>();
