import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import { KitError } from '../kit-error';
import type { Upstream } from './overrides';

const TIMEOUT_MS = 30_000;

/** Asks the server where its API is, which also shows that it runs. */
export async function findUpstream(given: string): Promise<Upstream> {
  if (!/^https?:\/\/[^/]/i.test(given) || !URL.canParse(given))
    throw new KitError(`${given} is not an address. Give --server with https:// in front.`);
  const server = new URL(given).origin;
  const response = await fetch(`${server}/config.json`, {
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => {
    const { message, code } = (error.cause ?? error) as NodeJS.ErrnoException;
    throw new KitError(
      `${server} cannot be reached: ${message || code}. Check that it runs, or give another with --server. A private authority's certificate goes in NODE_EXTRA_CA_CERTS.`,
    );
  });
  const config = (await response.json().catch(() => null)) as Partial<ConsoleConfig> | null;
  if (!config?.api_base_url)
    throw new KitError(
      `${server} answered ${response.status}, and not as the console does. Check --server.`,
    );
  return { server, api: new URL(config.api_base_url, server).href };
}
