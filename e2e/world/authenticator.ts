import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { TOTP } from 'otpauth';
import { findProgram } from '../../tooling/programs';

const PERIOD_MS = 30_000;
const lastPeriods = new Map<string, number>();

/**
 * A code from oathtool that has not been used yet. The server accepts each once, and one period
 * ahead at most, so a third in quick succession waits for the clock.
 */
export async function authenticatorCode(secret: string) {
  const period = Math.max(Math.floor(Date.now() / PERIOD_MS), (lastPeriods.get(secret) ?? 0) + 1);
  lastPeriods.set(secret, period);
  await sleep(Math.max(0, (period - 1) * PERIOD_MS - Date.now()));
  if (!findProgram('oathtool'))
    return new TOTP({ secret }).generate({ timestamp: period * PERIOD_MS });
  const now = `@${(period * PERIOD_MS) / 1000}`;
  return execFileSync('oathtool', ['--totp', '--base32', '--now', now, secret], {
    encoding: 'utf8',
  }).trim();
}
