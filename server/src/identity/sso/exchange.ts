import type { Grant } from '@redoubt/shared-contracts/identity';
import * as oidc from 'openid-client';
import { OutboundError } from '../../core/outbound/guard';
import { guardedFetch } from '../../core/outbound/guarded-fetch';
import type { Services } from '../../core/services';
import { reasonOf } from '../../core/startup-error';
import { limitAttempts } from '../credentials/attempts';
import { checkRedirectUri, loginFailed, type Assertion } from '../identities/identities';
import { presentSsoProvider, type ProviderRow } from '../identities/sso-provider';
import { isClientRefused, withClientAuth } from './client-auth';

function clientFor(
  services: Services,
  provider: ProviderRow,
  authentication: oidc.ClientAuth,
): oidc.Configuration {
  const client = new oidc.Configuration(provider.metadata, provider.client_id, {}, authentication);
  client[oidc.customFetch] = (url, { method, headers, body }) =>
    guardedFetch(services.config, url, {
      method,
      headers,
      body: body instanceof URLSearchParams ? body.toString() : undefined,
    });
  // The guard decides where plain HTTP will do. The ID token's signature is checked either way.
  oidc.allowInsecureRequests(client);
  oidc.enableNonRepudiationChecks(client);
  return client;
}

async function exchange(
  services: Services,
  provider: ProviderRow,
  grant: Grant,
): Promise<Assertion> {
  const callback = new URL(grant.redirect_uri);
  callback.searchParams.set('code', grant.code);
  if (grant.iss) callback.searchParams.set('iss', grant.iss);
  const checks = {
    pkceCodeVerifier: grant.code_verifier,
    expectedNonce: grant.nonce,
    idTokenExpected: true,
  };
  const { client, tokens } = await withClientAuth(services, provider, async (authentication) => {
    const client = clientFor(services, provider, authentication);
    return { client, tokens: await oidc.authorizationCodeGrant(client, callback, checks) };
  });
  const claims = tokens.claims();
  if (!claims?.sub || !/^[^\p{Cc}\p{Cs}]{1,255}$/u.test(claims.sub)) {
    throw new Error('The ID token has no usable subject');
  }

  // Address and name are only shown, so a sign-in does not fail for want of them.
  const profile = claims.email
    ? claims
    : await oidc.fetchUserInfo(client, tokens.access_token, claims.sub).catch(() => claims);
  const text = (value: unknown): string | null => (typeof value === 'string' && value) || null;
  return {
    provider: 'sso',
    identity_provider_id: provider.id,
    issuer: claims.iss,
    subject: claims.sub,
    email: text(profile.email),
    name: text(profile.name),
  };
}

/** The library wraps what the guard throws, and keeps the telling part of its own errors inside. */
function causesOf(error: unknown): unknown[] {
  const cause = (error as Error | undefined)?.cause;
  return cause instanceof Error ? [error, ...causesOf(cause)] : [error];
}

function explain(error: unknown, isForAdmin: boolean): string {
  if (isClientRefused(error)) return 'The identity provider refused the client id or secret.';
  const refusal = error instanceof oidc.ResponseBodyError ? error.error : undefined;
  if (refusal === 'invalid_grant') return 'The sign-in has expired or has been used. Try again.';
  const causes = causesOf(error);
  const unreachable = causes.find((cause) => cause instanceof OutboundError);
  if (isForAdmin)
    return (
      unreachable?.message ??
      `The provider's answer was refused: ${refusal ?? reasonOf(causes.at(-1))}`
    );
  return unreachable
    ? 'The identity provider cannot be reached.'
    : "The identity provider's answer was refused. Ask your admin to test it.";
}

export async function askIdentityProvider(
  services: Services,
  provider: ProviderRow,
  grant: Grant,
  { address, isForAdmin = false }: { address: string | null; isForAdmin?: boolean },
): Promise<Assertion> {
  await checkRedirectUri(services, presentSsoProvider(provider).redirect_path, grant.redirect_uri);
  return limitAttempts(services, { secret: 'provider', address }, () =>
    exchange(services, provider, grant).catch((error: unknown) => {
      throw loginFailed(explain(error, isForAdmin));
    }),
  );
}
