import type { DeclaredChannel, SecretReference } from '@redoubt/shared-contracts/configuration';
import { channelBody } from '@redoubt/shared-contracts/notifications';
import { channelContext } from '../../../core/secrets/contexts';
import {
  MAX_CHANNELS,
  removeChannel,
  saveChannel,
  type Channel,
} from '../../../triage/notifications/channels';
import { channelKey } from '../declared';
import { nameKey } from '../names';
import type { Path } from '../steps';
import { asSet, differences, pairUp, type Fields, type Pair } from './compare';
import type { Draft, Planner } from './planner';

/** At least 24 bytes, as Standard Webhooks asks. */
const SIGNING_SECRET = /^whsec_[A-Za-z0-9+/]{32,}={0,2}$/;

const withSets = (values: object): object =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [
      key,
      Array.isArray(value) ? asSet(value) : value,
    ]),
  );

/** The variable's value, unless the channel has it already. */
function newSecret(
  planner: Planner,
  path: Path,
  reference: SecretReference | undefined,
  current: string | undefined,
): string | undefined {
  if (!reference) return undefined;
  const { secrets } = planner.shared;
  const value = Object.hasOwn(secrets, reference.env) ? secrets[reference.env]?.trim() : '';
  if (!value)
    planner.problem(path, `The environment variable ${reference.env} is not set, or is empty.`);
  return value && value !== current ? value : undefined;
}

function planChannel(
  planner: Planner,
  { path, wanted, stored }: Pair<DeclaredChannel, Channel>,
  removals: Draft['needs'],
): void {
  const { id, name, url: urlFrom, signing_secret: secretFrom, ...options } = wanted;
  const [urlPath, secretPath] = [
    [...path, 'url'],
    [...path, 'signing_secret'],
  ];
  if (urlFrom && wanted.kind === 'mail')
    planner.problem(urlPath, 'A mail channel has addresses, and no url.');
  if (secretFrom && wanted.kind !== 'webhook')
    planner.problem(secretPath, 'Only a webhook has a signing secret.');

  const open = (column: 'url_sealed' | 'secret_sealed'): string | undefined =>
    stored?.[column]
      ? planner.shared.services.vault.tryOpen(stored[column], channelContext(stored.id))
      : undefined;
  const url = newSecret(planner, urlPath, urlFrom, open('url_sealed'));
  const secret = newSecret(planner, secretPath, secretFrom, open('secret_sealed'));
  if (!channelBody.shape.url.safeParse(url).success)
    planner.problem(urlPath, 'The address is too long.');
  if (secret && !SIGNING_SECRET.test(secret))
    planner.problem(secretPath, 'A signing secret is whsec_ and then at least 24 bytes in base64.');

  const fields: Fields = differences(
    stored && withSets({ ...stored, name: stored.label }),
    withSets({ name, ...options }),
  );
  if (url)
    fields.push({ field: 'url', before: stored?.url_sealed ? '(secret)' : null, after: urlFrom });
  if (secret)
    fields.push({ field: 'signing_secret', before: stored ? '(secret)' : null, after: secretFrom });
  if (!fields.length) return;

  const hasUnknownSecret = !stored && wanted.kind === 'webhook' && !secret;
  planner.add({
    action: stored ? 'change' : 'add',
    kind: 'channel',
    name,
    fields,
    path,
    // They may be what makes room for it.
    needs: stored ? [] : removals,
    notes: async () =>
      hasUnknownSecret
        ? [
            'Its signing secret will be random, and is not shown. To verify requests, give signing_secret.',
          ]
        : [],
    run: ({ services, scope }) =>
      saveChannel(services, scope, { ...options, entity_id: stored?.id, label: name, url }, secret),
  });
}

export function planChannels(planner: Planner, listed: DeclaredChannel[]): void {
  const { pairs, unlisted } = pairUp(
    planner,
    {
      key: 'channels',
      noun: 'channel',
      max: MAX_CHANNELS,
      keyOfWanted: ({ name }) => nameKey(name),
      keyOfStored: channelKey,
    },
    listed,
    planner.stored.channels,
  );
  const removals = unlisted.map(({ id, label }) =>
    planner.prune({
      action: 'remove',
      kind: 'channel',
      name: label,
      path: ['channels'],
      run: ({ services, scope }) => removeChannel(services, scope, id),
    }),
  );
  for (const pair of pairs) planChannel(planner, pair, removals);
}
