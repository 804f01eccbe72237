import { z } from 'zod';
import type { ProviderMetadata } from '../../core/database/tables/identity';
import { badField, type ApiError } from '../../core/http/api-error';
import { OutboundError, type Guard } from '../../core/outbound/guard';
import { guardedFetch } from '../../core/outbound/guarded-fetch';

const WELL_KNOWN = '/.well-known/openid-configuration';

const endpoint = z.url({ protocol: /^https?$/ }).max(2000);
const names = z.array(z.string().max(100)).max(100).optional();

/** The part of a discovery document that we use, and store. */
const providerMetadata = z.object({
  issuer: endpoint,
  authorization_endpoint: endpoint,
  token_endpoint: endpoint,
  jwks_uri: endpoint,
  userinfo_endpoint: endpoint.optional(),
  token_endpoint_auth_methods_supported: names,
  id_token_signing_alg_values_supported: names,
});

const badIssuer = (message: string): ApiError => badField('issuer', message);

/** One spelling of an issuer, however it was typed or copied. */
export function issuerBase(typed: string): string {
  const address = /^[a-z][a-z0-9+.-]*:\/\//i.test(typed) ? typed : `https://${typed}`;
  if (!URL.canParse(address)) throw badIssuer('Enter an address such as https://login.example.com');
  const url = Object.assign(new URL(address), { search: '', hash: '' });
  return url.href.replace(WELL_KNOWN, '').replace(/\/+$/, '');
}

export async function discover(guard: Guard, typed: string): Promise<ProviderMetadata> {
  const base = issuerBase(typed);
  const address = base + WELL_KNOWN;
  const response = await guardedFetch(guard, address).catch((error: unknown) => {
    throw error instanceof OutboundError ? badIssuer(error.message) : error;
  });
  if (!response.ok) throw badIssuer(`${address} answered with status ${response.status}`);

  const { data, error } = providerMetadata.safeParse(await response.json().catch(() => null));
  if (!data) {
    const field = error.issues[0]?.path[0];
    throw badIssuer(
      field
        ? `The discovery document has no usable ${String(field)}`
        : `${address} is not an OpenID Connect discovery document`,
    );
  }
  if (issuerBase(data.issuer) !== base) {
    throw badIssuer(`The discovery document is for another issuer, ${data.issuer}`);
  }
  // The browser goes there, so the guard never sees this one.
  if (base.startsWith('https:') && !data.authorization_endpoint.startsWith('https:')) {
    throw badIssuer("The provider's authorization_endpoint must start with https://");
  }
  return data;
}
