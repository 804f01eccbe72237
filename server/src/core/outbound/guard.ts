/** The checks on every address that a tenant can type, whatever the protocol. */
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { codeOf, reasonOf } from '../startup-error';
import { isPublic, isWithin } from './addresses';

/** Its message is fit to show to whoever typed the address. */
export class OutboundError extends Error {}

/** We would not call it, so a retry is of no use. */
export class ForbiddenAddress extends OutboundError {}

export interface Guard {
  allowedPrivateNetworks: string[];
  resolve?: (hostname: string) => Promise<LookupAddress[]>;
}

function refuseUnlessAllowed(guard: Guard, url: URL, address: string): void {
  if (isWithin(address, guard.allowedPrivateNetworks)) return;
  if (!isPublic(address)) {
    throw new ForbiddenAddress(
      `${url.hostname} is a private address. The operator can allow it with REDOUBT_ALLOWED_PRIVATE_NETWORKS.`,
    );
  }
  if (url.protocol === 'http:') throw new ForbiddenAddress('The address must start with https://');
}

/** The socket connects to the very addresses that were checked, so DNS cannot change in between. */
export function checkedLookup(guard: Guard, url: URL): LookupFunction {
  // An IP address is never looked up.
  if (isIP(hostOf(url))) refuseUnlessAllowed(guard, url, hostOf(url));
  const { resolve = (hostname) => lookup(hostname, { all: true }) } = guard;
  return (hostname, options, done) => {
    resolve(hostname)
      .then((found) => {
        for (const { address } of found) refuseUnlessAllowed(guard, url, address);
        if (options.all) done(null, found);
        else done(null, found[0]?.address ?? '', found[0]?.family);
      })
      .catch((error: Error) => done(error, ''));
  };
}

/** Without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

export function unreachable(error: unknown, { host }: URL): OutboundError {
  if (error instanceof OutboundError) return error;
  const code = codeOf(error);
  if (code === 'ENOTFOUND') return new OutboundError(`There is no host named ${host}`);
  return new OutboundError(`${host} cannot be reached (${code ?? reasonOf(error)})`, {
    cause: error,
  });
}
