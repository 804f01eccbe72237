/** What must hold of a channel, beside its organization's others, for it to be saved or removed. */
import type { Queries } from '../../core/database/database';
import { badField, conflict } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { Scope } from '../../identity/access/scope';
import { listOf } from '../wording';
import type { Channel } from './channels';
import { previewTemplate } from './formats/preview';

const quoted = (channels: Channel[]): string => listOf(channels.map(({ label }) => `"${label}"`));

const escalatingTo = ({ id }: Channel, all: Channel[]): Channel[] =>
  all.filter(
    (other) => other.id !== id && other.escalation.some(({ channel_id }) => channel_id === id),
  );

async function requireDestination(
  tx: Queries,
  { organization }: Scope,
  { kind, addresses, url_sealed, secret_sealed }: Channel,
): Promise<void> {
  if (kind === 'mail' && !addresses.length)
    throw badField('addresses', 'Enter at least one address');
  if (kind === 'webhook' && !url_sealed) throw badField('url', "Enter the webhook's address");
  if (kind === 'teams' && !url_sealed) throw badField('url', "Enter the workflow's address");
  if (kind === 'pagerduty' && !secret_sealed)
    throw badField('routing_key', 'Enter the key of an Events API v2 integration');
  if (kind !== 'slack' || url_sealed) return;
  const own = await tx
    .selectFrom('organizations')
    .select('slack_hook_sealed')
    .where('id', '=', organization.entity_id)
    .executeTakeFirst();
  if (!own?.slack_hook_sealed)
    throw badField(
      'url',
      `Enter an address, since ${organization.name} has no Slack hook of its own`,
    );
}

function requireSomethingToTell(channel: Channel): void {
  const { kind, follows, variants, incident_events, escalation } = channel;
  if (kind === 'pagerduty' && follows === 'alerts')
    throw badField('follows', 'PagerDuty follows incidents, so that each page has an end');
  if (follows === 'escalations') return;
  if (!variants.length && !channel.silent_agents && !channel.silent_sources)
    throw badField('variants', 'Choose something to be told of');
  const isSilent = !incident_events.length && !escalation.length && kind !== 'pagerduty';
  if (follows === 'incidents' && isSilent)
    throw badField('incident_events', 'Choose something to be told of');
}

function requireSoundEscalation(channel: Channel, all: Channel[]): void {
  if (channel.escalation.length && channel.follows !== 'incidents')
    throw badField('escalation', 'Only a channel that follows incidents can escalate');
  for (const [index, { channel_id }] of channel.escalation.entries()) {
    const step = all.find(({ id }) => id === channel_id);
    if (!step)
      throw badField(
        'escalation',
        `The channel of step ${index + 1} was not found. Choose another.`,
      );
    if (channel.all_customers && !step.all_customers)
      throw badField(
        'escalation',
        `${quoted([step])} does not cover all customers, as this one does`,
      );
  }
  const wider = escalatingTo(channel, all).filter(({ all_customers }) => all_customers);
  if (!channel.all_customers && wider.length)
    throw badField('all_customers', `It must cover all customers, as a step of ${quoted(wider)}`);
}

/** `all` are the organization's channels, this one among them. */
export async function requireUsable(
  services: Services,
  tx: Queries,
  scope: Scope,
  channel: Channel,
  all: Channel[],
): Promise<void> {
  const { organization } = scope;
  const { kind, template } = channel;
  if (channel.all_customers && organization.organization_type !== 'mssp')
    throw badField('all_customers', `${organization.name} is not a provider`);
  requireSomethingToTell(channel);
  await requireDestination(tx, scope, channel);
  requireSoundEscalation(channel, all);
  if (!template) return;
  if (kind !== 'webhook') throw badField('template', 'Only a webhook has a template');
  const { error } = previewTemplate(services, organization, {
    template,
    sample: 'incident.opened',
  });
  if (error) throw badField('template', error);
}

export function requireRemovable(channel: Channel, all: Channel[]): void {
  const others = escalatingTo(channel, all);
  if (others.length)
    throw conflict(
      'escalation_step',
      `${quoted([channel])} is a step in the escalation of ${quoted(others)}. Take it out there first.`,
    );
}
