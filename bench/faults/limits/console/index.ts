import type { Limit } from '../trial';
import { damage } from './damage';

export const CONSOLE_LIMITS: Record<string, Limit> = { damage };
