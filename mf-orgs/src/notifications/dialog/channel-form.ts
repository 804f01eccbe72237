/** Between a channel's values and what is typed for them. */
import { CHANNEL_LIMITS } from '@redoubt/shared-contracts/limits';
import type { ChannelFollows } from '@redoubt/shared-contracts/notifications';
import { emailProblem, type FormErrors, type useForm } from '@redoubt/shared-ui';
import { formatCount } from '@redoubt/shared-ui/workbench';
import { PAGERDUTY_URLS, type ChannelValues, type Region } from '../channel-values';

export interface TypedStep {
  key: number;
  minutes: string;
  channel_id: string;
}

export interface TypedHeader {
  key: number;
  name: string;
  value: string;
  /** The channel has a value under this name, which stays unless another is typed. */
  isStored: boolean;
}

export interface Typed extends Omit<
  ChannelValues,
  'addresses' | 'digest_minutes' | 'escalation' | 'headers'
> {
  addresses: string;
  digest_minutes: string;
  escalation: TypedStep[];
  headers: TypedHeader[];
  region: Region;
  body: 'standard' | 'template';
}

export type ChannelForm = ReturnType<typeof useForm<Typed>>;

const DIGEST_MINUTES = { least: 1, most: 1440 };

/** Also as a mail program lists them: `Help <help@example.com>; other@example.com`. */
function addressesIn(typed: string): string[] {
  return typed
    .replace(/"[^"]*"/g, '')
    .split(/[,;\n]/)
    .flatMap((part) => /<(.*)>/.exec(part)?.[1] ?? part.trim().split(/\s+/))
    .filter(Boolean);
}

/** PagerDuty cannot follow alerts. */
export function followsOf({ kind, follows }: Typed): ChannelFollows {
  return kind === 'pagerduty' && follows === 'alerts' ? 'incidents' : follows;
}

export function toTyped(values: ChannelValues, region: Region): Typed {
  return {
    ...values,
    addresses: values.addresses.join(', '),
    digest_minutes: String(values.digest_minutes),
    escalation: values.escalation.steps.map(({ after_minutes, channel_id }, key) => ({
      key,
      minutes: String(after_minutes),
      channel_id,
    })),
    headers: values.headers.map(({ name }, key) => ({ key, name, value: '', isStored: true })),
    url: '',
    region,
    body: values.template ? 'template' : 'standard',
  };
}

/** Leaves out what was typed for fields that are no longer shown. */
export function fromTyped(typed: Typed): ChannelValues {
  const { region, body, ...rest } = typed;
  const { kind, escalation, headers } = rest;
  const follows = followsOf(typed);
  const url = kind === 'pagerduty' && region !== 'other' ? PAGERDUTY_URLS[region] : rest.url.trim();
  return {
    ...rest,
    follows,
    addresses: kind === 'mail' ? addressesIn(rest.addresses) : [],
    digest_minutes: Number(rest.digest_minutes),
    url: kind === 'mail' ? '' : url,
    routing_key: kind === 'pagerduty' ? rest.routing_key.trim() : '',
    escalation: {
      steps: (follows === 'incidents' ? escalation : []).map(({ minutes, channel_id }) => ({
        after_minutes: Number(minutes),
        channel_id,
      })),
    },
    headers: (kind === 'webhook' ? headers : [])
      .map(({ name, value }) => ({ name: name.trim(), value: value.trim() || undefined }))
      .filter(({ name, value }) => name || value),
    template: kind === 'webhook' && body === 'template' ? rest.template.trim() : '',
  };
}

function rangeProblem(minutes: number, { least, most }: typeof DIGEST_MINUTES): string | false {
  const fits = Number.isInteger(minutes) && minutes >= least && minutes <= most;
  return !fits && `${least} to ${formatCount(most)}`;
}

function stepsProblem({ steps }: ChannelValues['escalation']): string | undefined {
  for (const [index, { after_minutes, channel_id }] of steps.entries()) {
    const range = rangeProblem(after_minutes, CHANNEL_LIMITS.escalationMinutes);
    if (range) return `Enter the minutes of step ${index + 1}, from ${range}.`;
    if (!channel_id) return `Choose the channel of step ${index + 1}.`;
  }
  return undefined;
}

function headersProblem(headers: ChannelValues['headers'], typed: Typed): string | undefined {
  const seen = new Set<string>();
  for (const { name, value } of headers) {
    if (!name) return 'Enter a name for each header.';
    if (seen.has(name.toLowerCase())) return `${name} is there twice.`;
    if (!value && !typed.headers.some((row) => row.isStored && row.name === name))
      return `Enter the value of ${name}.`;
    seen.add(name.toLowerCase());
  }
  return undefined;
}

/** `storedRegion` is undefined for a new channel. */
export function problemsOf(typed: Typed, storedRegion: Region | undefined): FormErrors<Typed> {
  const { kind, addresses, digest_minutes, escalation, headers, url, template } = fromTyped(typed);
  const wrong = addresses.find((address) => emailProblem(address));
  const range = rangeProblem(digest_minutes, DIGEST_MINUTES);
  return {
    addresses: wrong && `"${wrong}" is not an address such as name@example.com.`,
    url:
      kind === 'pagerduty' &&
      !url &&
      storedRegion !== 'other' &&
      'Enter the address, or choose a region.',
    digest_minutes: range && `From ${range}.`,
    escalation: stepsProblem(escalation),
    headers: headersProblem(headers, typed),
    template:
      kind === 'webhook' &&
      typed.body === 'template' &&
      !template &&
      'Write the template, or choose the standard body.',
  };
}
