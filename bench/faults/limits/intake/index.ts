import type { Limit } from '../trial';

export const INTAKE_LIMITS: Record<string, Limit> = {};
