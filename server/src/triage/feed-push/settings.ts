/** Checks what an admin gives for a destination, and makes its columns from that. */
import { createPrivateKey, X509Certificate } from 'node:crypto';
import type { FeedDestinationBody } from '@redoubt/shared-contracts/feed-destinations';
import { badField } from '../../core/http/api-error';
import { feedDestinationContext } from '../../core/secrets/contexts';
import type { Vault } from '../../core/secrets/vault';
import type { Destination } from './receiver';

const SYSLOG_PORT = '6514';
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

const FIELDS_OF_ONE_KIND = [
  ['token', 'splunk_hec'],
  ['index', 'splunk_hec'],
  ['client_certificate', 'syslog_tls'],
  ['client_key', 'syslog_tls'],
] as const;

export const KIND_LABELS = { splunk_hec: 'Splunk', syslog_tls: 'Syslog' };

type Connection = Pick<
  Destination,
  | 'address'
  | 'index'
  | 'ca_certificate'
  | 'client_certificate'
  | 'token_sealed'
  | 'client_key_sealed'
>;

function plainUrl(text: string, protocols: RegExp): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isPlain =
    url?.hostname && url.port !== '0' && !(url.username || url.password || url.search || url.hash);
  return isPlain && protocols.test(url.protocol) ? url : undefined;
}

/** With or without the collector's path. */
function splunkAddress(given: string): string {
  const url = plainUrl(given, /^https?:$/);
  if (url) return url.origin + url.pathname.replace(/\/services\/collector(\/.*)?$|\/+$/, '');
  throw badField(
    'address',
    'Enter an address such as https://splunk.example.com:8088, with no password or query',
  );
}

function syslogAddress(given: string): string {
  const url = plainUrl(given.includes('://') ? given : `tls://${given}`, /^tls:$/);
  const host =
    url && url.pathname.length < 2 && plainUrl(`https://${url.hostname}`, /^https:$/)?.hostname;
  if (host) return `${host}:${url.port || SYSLOG_PORT}`;
  throw badField(
    'address',
    'Enter a host and a port, such as logs.example.com:6514. Only TLS is offered',
  );
}

/** Only the certificates are kept, since the field is not secret. */
function certificatesIn(field: string, text: string): string {
  if (text.includes('PRIVATE KEY'))
    throw badField(field, 'This holds a private key. Give only the certificate');
  const blocks = text.match(CERTIFICATE) ?? [];
  if (text && !blocks.length)
    throw badField(field, 'Give it in PEM, which begins with -----BEGIN CERTIFICATE-----');
  try {
    return blocks.map((block) => new X509Certificate(block).toString().trim()).join('\n');
  } catch {
    throw badField(field, 'The certificate is damaged or incomplete');
  }
}

function requirePair(certificate: string, key: string | undefined): void {
  if (!certificate && key)
    throw badField('client_certificate', 'Give the certificate that belongs to the key');
  if (!certificate) return;
  if (!key) throw badField('client_key', "Give the client certificate's key");
  let isPair: boolean;
  try {
    isPair = new X509Certificate(certificate).checkPrivateKey(createPrivateKey(key));
  } catch {
    throw badField('client_key', 'Give a private key in PEM, without a passphrase');
  }
  if (!isPair) throw badField('client_key', "This is not the client certificate's key");
}

/** Whoever may edit a destination must not learn its token by leading it elsewhere. */
function requireToken(
  is: Pick<Connection, 'address' | 'ca_certificate'>,
  was: Destination | undefined,
): void {
  if (!was?.token_sealed) throw badField('token', "Enter the collector's token");
  if (is.address !== was.address)
    throw badField('token', 'Enter the token again, since the address has changed');
  if (is.ca_certificate !== was.ca_certificate)
    throw badField('token', 'Enter the token again, since the CA certificate has changed');
}

export function connectionFrom(
  vault: Vault,
  { id, kind }: Pick<Destination, 'id' | 'kind'>,
  body: FeedDestinationBody,
  was: Destination | undefined,
): Connection {
  for (const [field, only] of FIELDS_OF_ONE_KIND)
    if (body[field] && kind !== only)
      throw badField(field, `This is only for ${KIND_LABELS[only]}`);
  const textOf = (field: keyof Connection & keyof FeedDestinationBody): string =>
    body[field] ?? was?.[field] ?? '';
  const is = {
    address: (kind === 'splunk_hec' ? splunkAddress : syslogAddress)(textOf('address')),
    index: textOf('index'),
    ca_certificate: certificatesIn('ca_certificate', textOf('ca_certificate')),
    client_certificate: certificatesIn('client_certificate', textOf('client_certificate')),
  };
  if (kind === 'splunk_hec' && !body.token) requireToken(is, was);

  const context = feedDestinationContext(id);
  const keptKey = (is.client_certificate && was?.client_key_sealed) || null;
  requirePair(
    is.client_certificate,
    body.client_key || (keptKey ? vault.open(keptKey, context) : undefined),
  );
  const sealed = (secret: string | undefined): string | null =>
    secret ? vault.seal(secret, context) : null;
  return {
    ...is,
    token_sealed: sealed(body.token) ?? was?.token_sealed ?? null,
    client_key_sealed: sealed(body.client_key) ?? keptKey,
  };
}
