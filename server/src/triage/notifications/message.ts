import { hostLabel } from '@redoubt/shared-contracts/alert-labels';
import type { NotificationBatch, NotificationItem } from '../../core/database/tables/notifications';
import type { Wording } from '../../core/mail/templates';
import { queueLink } from '../queue-link';
import { counted } from '../wording';

export interface Customer {
  entity_id: string;
  name: string;
}

export type Message = Required<Wording>;

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

function countedIfAny(count: number, noun: string): string {
  return count ? counted(count, noun) : '';
}

function headline(news: NotificationItem): string {
  if (news.kind === 'silent_agent') return `The agent on ${news.hostname} has gone silent`;
  return `${news.drill ? 'Drill: ' : ''}${capital(news.severity)} ${news.variant} alert on ${hostLabel(news)}`;
}

function detail(news: NotificationItem): string {
  return news.kind === 'alert'
    ? news.summary
    : 'It has stopped polling, and was not shut down cleanly';
}

export function subjectOf(
  { items: [first], alerts, silent_agents }: NotificationBatch,
  customer: string,
): string {
  if (!first) return `${customer}: Test message`;
  if (alerts + silent_agents === 1) return `${customer}: ${headline(first)}`;
  const parts = [countedIfAny(alerts, 'new alert'), countedIfAny(silent_agents, 'silent agent')];
  const worst = first.kind === 'alert' ? `, the most severe ${first.severity}` : '';
  return `${customer}: ${parts.filter(Boolean).join(' and ')}${worst}`;
}

export function linkTo(news: NotificationItem, publicUrl: string, customer: Customer): string {
  return news.kind === 'alert'
    ? queueLink(publicUrl, news.variant, customer.entity_id, news.entity_id)
    : `${publicUrl}/agents?org=${customer.entity_id}&open=${news.entity_id}`;
}

/** The words of a message, for mail and Slack. They name no product, so they suit every brand. */
export function messageOf(news: NotificationBatch, publicUrl: string, customer: Customer): Message {
  const [first] = news.items;
  const total = news.alerts + news.silent_agents;
  const common = {
    subject: subjectOf(news, customer.name),
    items: [],
    closing: 'An admin can change these messages under Alerts, Notifications.',
  };
  if (!first) {
    const url = queueLink(publicUrl, 'ransomware', customer.entity_id);
    return {
      ...common,
      opening: 'This is a test. Alerts will arrive here.',
      action: { label: 'Open the alerts', url },
    };
  }
  const isAlert = first.kind === 'alert';
  if (total === 1) {
    const action = {
      label: isAlert ? 'Open the alert' : 'Open the agent',
      url: linkTo(first, publicUrl, customer),
    };
    return {
      ...common,
      opening: `${detail(first)}.`,
      items: [`Host: ${hostLabel(first)}`, ...(isAlert ? [`Rule: ${first.rule}`] : [])].map(
        (text) => ({ text }),
      ),
      action,
    };
  }
  const rest = total - news.items.length;
  return {
    ...common,
    opening: rest
      ? `The ${news.items.length} most severe of ${total.toLocaleString('en')}:`
      : 'Since the last message:',
    items: news.items.map((item) => ({
      text: `${headline(item)}: ${detail(item)}`,
      url: linkTo(item, publicUrl, customer),
    })),
    action: isAlert
      ? { label: 'Open the alerts', url: queueLink(publicUrl, first.variant, customer.entity_id) }
      : {
          label: 'Open the agents',
          url: `${publicUrl}/agents?org=${customer.entity_id}&status=silent`,
        },
  };
}
