import { SOURCE_NAMES } from '@redoubt/shared-contracts/source-names';
import { hostLabel } from '@redoubt/shared-contracts/alert-labels';
import type { NotificationBatch, NotificationItem } from '../../core/database/tables/notifications';
import type { Wording } from '../../core/mail/templates';
import { incidentLink, queueLink } from '../queue-link';
import { counted, timeInWords } from '../wording';
import { incidentWording } from './incident-wording';
import { COUNTERS, sizeOf } from './items';

export interface Customer {
  entity_id: string;
  name: string;
}

export type Message = Required<Wording>;

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

interface ItemWording {
  headline: string;
  detail: string;
  facts: string[];
  action: Message['action'];
  /** For a digest that this item leads. */
  digestAction: Message['action'];
}

function wordingOf(news: NotificationItem, publicUrl: string, customerId: string): ItemWording {
  const agents = (query: string): string => `${publicUrl}/agents?org=${customerId}&${query}`;
  switch (news.kind) {
    case 'alert':
      return {
        headline: `${news.drill ? 'Drill: ' : ''}${capital(news.severity)} ${news.variant} alert on ${hostLabel(news)}`,
        detail: news.summary,
        facts: [`Host: ${hostLabel(news)}`, `Rule: ${news.rule}`],
        action: {
          label: 'Open the alert',
          url: queueLink(publicUrl, news.variant, customerId, news.entity_id),
        },
        digestAction: {
          label: 'Open the alerts',
          url: queueLink(publicUrl, news.variant, customerId),
        },
      };
    case 'silent_agent':
      return {
        headline: `The agent on ${news.hostname} has gone silent`,
        detail: 'It has stopped polling, and was not shut down cleanly',
        facts: [`Host: ${news.hostname}`],
        action: { label: 'Open the agent', url: agents(`open=${news.entity_id}`) },
        digestAction: { label: 'Open the agents', url: agents('status=silent') },
      };
    case 'silent_source': {
      const action = { label: 'Open its hosts', url: agents(`source=${news.source}`) };
      return {
        headline: `${SOURCE_NAMES[news.source]} has gone silent`,
        detail: `No event has come from it since ${timeInWords(new Date(news.last_event_at))}`,
        facts: [`Hosts: ${news.hosts.toLocaleString('en')}`],
        action,
        digestAction: action,
      };
    }
    case 'failed_drill':
      return {
        headline: `A ${news.variant} drill failed on ${news.hostname}`,
        detail: news.summary.replace(/\.$/, ''),
        facts: [`Host: ${news.hostname}`],
        action: { label: 'Open the agent', url: agents(`open=${news.entity_id}`) },
        digestAction: { label: 'Open the agents', url: agents('condition=failed_drill') },
      };
  }
}

const NOUNS = {
  alerts: 'new alert',
  silent_agents: 'silent agent',
  silent_sources: 'silent source',
  failed_drills: 'failed drill',
};

export function subjectOf(news: NotificationBatch, customer: string): string {
  if (news.about_incident) return `${customer}: ${incidentWording(news.about_incident).headline}`;
  const [first] = news.items;
  if (!first) return `${customer}: Test message`;
  if (sizeOf(news) === 1) return `${customer}: ${wordingOf(first, '', '').headline}`;

  const parts = Object.values(COUNTERS).flatMap((counter) =>
    news[counter] ? counted(news[counter], NOUNS[counter]) : [],
  );
  const worst = first.kind === 'alert' ? `, the most severe ${first.severity}` : '';
  return `${customer}: ${new Intl.ListFormat('en-GB').format(parts)}${worst}`;
}

export function linkTo(news: NotificationItem, publicUrl: string, customer: Customer): string {
  return wordingOf(news, publicUrl, customer.entity_id).action.url;
}

/** The words of a message, for every kind of channel. They name no product, so they suit every brand. */
export function messageOf(news: NotificationBatch, publicUrl: string, customer: Customer): Message {
  const items = news.items.map((item) => wordingOf(item, publicUrl, customer.entity_id));
  const [first] = items;
  const total = sizeOf(news);
  const common = {
    subject: subjectOf(news, customer.name),
    items: [],
    closing: 'An admin can change these messages under Alerts, Notifications.',
  };
  if (news.about_incident) {
    const { opening, facts } = incidentWording(news.about_incident);
    const url = incidentLink(publicUrl, customer.entity_id, news.about_incident.incident.entity_id);
    const action = { label: 'Open the incident', url };
    return { ...common, opening, items: facts.map((text) => ({ text })), action };
  }
  if (!first) {
    const url = queueLink(publicUrl, 'ransomware', customer.entity_id);
    return {
      ...common,
      opening: 'This is a test. Alerts will arrive here.',
      action: { label: 'Open the alerts', url },
    };
  }
  if (total === 1) {
    const { detail, facts, action } = first;
    return { ...common, opening: `${detail}.`, items: facts.map((text) => ({ text })), action };
  }

  return {
    ...common,
    opening:
      total > items.length
        ? `The ${items.length} most severe of ${total.toLocaleString('en')}:`
        : 'Since the last message:',
    items: items.map(({ headline, detail, action }) => ({
      text: `${headline}: ${detail}`,
      url: action.url,
    })),
    action: first.digestAction,
  };
}
