/** Reads a channel's secrets from the variables that the file names, and finds those that change. */
import type { DeclaredChannel, SecretReference } from '@redoubt/shared-contracts/configuration';
import { CHANNEL_LIMITS } from '@redoubt/shared-contracts/limits';
import {
  channelBody,
  secretHeader,
  type ChannelBody,
  type SecretHeader,
} from '@redoubt/shared-contracts/notifications';
import type { z } from 'zod';
import { plainMessage } from '../../../core/http/plain-messages';
import { channelContext } from '../../../core/secrets/contexts';
import type { Channel } from '../../../triage/notifications/channels';
import type { Path } from '../steps';
import type { Fields, Pair } from './compare';
import type { Planner } from './planner';

/** At least 24 bytes, as Standard Webhooks asks. */
const SIGNING_SECRET = /^whsec_[A-Za-z0-9+/]{32,}={0,2}$/;
const HIDDEN = '(secret)';

type ChannelPair = Pair<DeclaredChannel, Channel>;

export interface SecretChanges {
  /** For the plan. They name variables, and hold no value. */
  fields: Fields;
  body: Pick<ChannelBody, 'url' | 'routing_key' | 'headers'>;
  signingSecret?: string;
}

function valueOf(planner: Planner, path: Path, reference?: SecretReference): string | undefined {
  if (!reference) return undefined;
  const { secrets } = planner.shared;
  const value = Object.hasOwn(secrets, reference.env) ? secrets[reference.env]?.trim() : '';
  if (!value)
    planner.problem(path, `The environment variable ${reference.env} is not set, or is empty.`);
  return value || undefined;
}

function check(planner: Planner, path: Path, schema: z.ZodType, value: unknown): void {
  const [issue] = schema.safeParse(value, { error: plainMessage }).error?.issues ?? [];
  if (issue) planner.problem(path, issue.message);
}

function checkKind(planner: Planner, { path, wanted }: ChannelPair): void {
  const { kind, url, signing_secret, routing_key, headers = {} } = wanted;
  if (url && kind === 'mail')
    planner.problem([...path, 'url'], 'A mail channel has addresses, and no url.');
  if (signing_secret && kind !== 'webhook')
    planner.problem([...path, 'signing_secret'], 'Only a webhook has a signing secret.');
  if (routing_key && kind !== 'pagerduty')
    planner.problem([...path, 'routing_key'], 'Only PagerDuty has a routing key.');
  if (Object.keys(headers).length && kind !== 'webhook')
    planner.problem([...path, 'headers'], 'Only a webhook has headers.');
}

function readHeaders(
  planner: Planner,
  { path, wanted }: ChannelPair,
  stored: Map<string, string>,
): { headers?: SecretHeader[]; fields: Fields } {
  if (!wanted.headers) return { fields: [] };
  const references = Object.entries(wanted.headers);
  if (references.length > CHANNEL_LIMITS.headers)
    planner.problem([...path, 'headers'], `A webhook can have ${CHANNEL_LIMITS.headers} headers.`);
  const fields: Fields = [];
  const headers = references.map(([key, reference]) => {
    const [name, at] = [key.trim(), [...path, 'headers', key]];
    const value = valueOf(planner, at, reference);
    check(planner, at, secretHeader, { name, value });
    if (value !== stored.get(name))
      fields.push({
        field: `headers.${name}`,
        before: stored.has(name) ? HIDDEN : null,
        after: reference,
      });
    return { name, value };
  });
  for (const name of stored.keys())
    if (!headers.some((header) => header.name === name))
      fields.push({ field: `headers.${name}`, before: HIDDEN, after: null });
  return { headers, fields };
}

export function secretChanges(planner: Planner, pair: ChannelPair): SecretChanges {
  const { path, wanted, stored } = pair;
  checkKind(planner, pair);
  const open = (sealed: string | null | undefined): string | undefined =>
    stored && sealed
      ? planner.shared.services.vault.tryOpen(sealed, channelContext(stored.id))
      : undefined;

  const fields: Fields = [];
  function read(
    field: 'url' | 'signing_secret' | 'routing_key',
    sealed: string | null | undefined,
  ): { value?: string; changed?: string } {
    const value = valueOf(planner, [...path, field], wanted[field]);
    if (!value || value === open(sealed)) return { value };
    fields.push({ field, before: sealed ? HIDDEN : null, after: wanted[field] });
    return { value, changed: value };
  }
  const url = read('url', stored?.url_sealed).changed;
  const signingSecret = read('signing_secret', stored?.secret_sealed).changed;
  const key = read('routing_key', stored?.secret_sealed);
  if (!channelBody.shape.url.safeParse(url).success)
    planner.problem([...path, 'url'], 'The address is too long.');
  if (signingSecret && !SIGNING_SECRET.test(signingSecret))
    planner.problem(
      [...path, 'signing_secret'],
      'A signing secret is whsec_ and then at least 24 bytes in base64.',
    );
  check(planner, [...path, 'routing_key'], channelBody.shape.routing_key, key.changed);

  const storedHeaders = JSON.parse(open(stored?.headers_sealed) ?? '{}') as Record<string, string>;
  const given = readHeaders(planner, pair, new Map(Object.entries(storedHeaders)));
  return {
    fields: [...fields, ...given.fields],
    // A stored key or header does not follow the address to another host, so a new address takes them again.
    body: {
      url,
      routing_key: url ? key.value : key.changed,
      headers: url || given.fields.length ? given.headers : undefined,
    },
    signingSecret,
  };
}
