import { CONSOLE_LIMITS } from './console';
import { guessing } from './guessing';
import { INTAKE_LIMITS } from './intake';
import { POLICY_LIMITS } from './policy';
import type { Limit } from './trial';

/** By their names on the command line. */
export const LIMITS: Record<string, Limit> = {
  ...INTAKE_LIMITS,
  ...POLICY_LIMITS,
  ...CONSOLE_LIMITS,
  guessing,
};
