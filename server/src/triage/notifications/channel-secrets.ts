/** A channel's address, key and headers, which are stored sealed and never answered. */
import type { ChannelBody, ChannelKind } from '@redoubt/shared-contracts/notifications';
import type { Row } from '../../core/database/tables';
import { badField } from '../../core/http/api-error';
import { channelContext } from '../../core/secrets/contexts';
import type { Vault } from '../../core/secrets/vault';
import { PAGERDUTY_URL } from './formats/pagerduty';

type Sealed = Pick<Row<'notification_channels'>, 'url_sealed' | 'secret_sealed' | 'headers_sealed'>;
type Headers = Record<string, string>;

/** Those that the connection or the signature sets. */
const RESERVED_HEADER =
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|webhook-(id|timestamp|signature))$/i;

export function secretsOf(
  vault: Vault,
  channel: Sealed & { id: string },
): { url?: string; secret?: string; headers: Headers } {
  const open = (sealed: string | null): string | undefined =>
    sealed ? vault.open(sealed, channelContext(channel.id)) : undefined;
  return {
    url: open(channel.url_sealed),
    secret: open(channel.secret_sealed),
    headers: JSON.parse(open(channel.headers_sealed) ?? '{}') as Headers,
  };
}

function checkUrl(url: string): string {
  const parsed = URL.canParse(url) && new URL(url);
  if (parsed && /^https?:$/.test(parsed.protocol) && !parsed.username && !parsed.password)
    return url;
  throw badField('url', 'Enter an address that starts with https://, and holds no password');
}

function newHeaders(given: NonNullable<ChannelBody['headers']>, stored: Headers): Headers {
  const kept = new Map(Object.entries(stored).map(([name, value]) => [name.toLowerCase(), value]));
  const seen = new Set<string>();
  const entries = given.map(({ name, value = kept.get(name.toLowerCase()) }): [string, string] => {
    if (RESERVED_HEADER.test(name)) throw badField('headers', `${name} is set by the server`);
    if (seen.has(name.toLowerCase())) throw badField('headers', `${name} is there twice`);
    if (!value) throw badField('headers', `Enter the value of ${name}`);
    seen.add(name.toLowerCase());
    return [name, value];
  });
  return Object.fromEntries(entries);
}

/**
 * The columns that the body changes. A stored key or header is not sent to another host, or whoever
 * may edit a channel could read its secrets.
 */
export function sealSecrets(
  vault: Vault,
  { id, kind, before }: { id: string; kind: ChannelKind; before?: Sealed },
  { url: given, routing_key, headers }: ChannelBody,
  signingSecret: string | undefined,
): Partial<Sealed> {
  if (routing_key && kind !== 'pagerduty')
    throw badField('routing_key', 'Only PagerDuty has an integration key');
  if (headers?.length && kind !== 'webhook')
    throw badField('headers', 'Only a webhook has headers');

  const stored = before && secretsOf(vault, { ...before, id });
  const url = kind === 'pagerduty' && !(given ?? stored?.url) ? PAGERDUTY_URL : given;
  const isMoved =
    url && stored?.url && new URL(checkUrl(url)).origin !== new URL(stored.url).origin;
  if (isMoved && kind === 'pagerduty' && !routing_key)
    throw badField('routing_key', 'Enter the key again, since the address is on another host');
  const keepsHeaders = headers?.some(({ value }) => !value) ?? !!before?.headers_sealed;
  if (isMoved && keepsHeaders)
    throw badField('headers', 'Enter their values again, since the address is on another host');

  const seal = (text: string): string => vault.seal(text, channelContext(id));
  const secret = routing_key ?? signingSecret;
  return {
    url_sealed: url === '' ? null : url && seal(checkUrl(url)),
    secret_sealed: secret && seal(secret),
    headers_sealed:
      headers &&
      (headers.length ? seal(JSON.stringify(newHeaders(headers, stored?.headers ?? {}))) : null),
  };
}
