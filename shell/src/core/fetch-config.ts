import type { ConsoleConfig } from '@redoubt/shared-contracts/config';

/** The deployment's settings and its list of remotes. The server marks it as not to be cached. */
export async function fetchConfig(): Promise<ConsoleConfig> {
  const response = await fetch('/config.json', { signal: AbortSignal.timeout(30_000) });
  if (!response.ok) throw new Error(`The server answered ${response.status} for its settings.`);
  return (await response.json()) as ConsoleConfig;
}
