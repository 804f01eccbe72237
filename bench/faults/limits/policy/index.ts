import type { Limit } from '../trial';

export const POLICY_LIMITS: Record<string, Limit> = {};
