import { createHmac, randomBytes } from 'node:crypto';
import type { NotificationBatch } from '../../../core/database/tables/notifications';
import { printable } from '../../../core/escape';
import { sizeOf } from '../items';
import { linkTo } from '../message';
import { jsonPost, type Notification, type Post } from './post';
import { fillIn } from './template';

const SECRET_PREFIX = 'whsec_';

interface Webhook {
  secret: string;
  headers: Record<string, string>;
  template: string;
}

export function newWebhookSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString('base64');
}

function typeOf(news: NotificationBatch): string {
  const [first] = news.items;
  if (!first) return 'test';
  return sizeOf(news) > 1 ? 'digest' : first.kind;
}

export function standardBody({ at, news, message, customer, publicUrl }: Notification): object {
  const common = { organization: customer, subject: message.subject, url: message.action.url };
  if (news.about_incident) {
    const { type, at: timestamp, ...data } = news.about_incident;
    return { type: `incident.${type}`, timestamp, data: { ...data, ...common } };
  }
  const items = news.items.map((item) => ({ ...item, url: linkTo(item, publicUrl, customer) }));
  return { type: typeOf(news), timestamp: at.toISOString(), data: { ...news, items, ...common } };
}

/** The standard body, with the message's id and its words. */
export function templateValues(notification: Notification): Record<string, unknown> {
  const { opening, items, action } = notification.message;
  const lines = [opening, ...items.map(({ text }) => text), action.url];
  return {
    id: notification.id,
    text: lines.map(printable).join('\n'),
    ...standardBody(notification),
  };
}

/** Signed as the Standard Webhooks specification says, for which receivers have libraries. */
export function webhookPost(notification: Notification, webhook: Webhook, now: Date): Post {
  const { id } = notification;
  const { secret, template } = webhook;
  const { body, headers } = jsonPost(
    template ? fillIn(template, templateValues(notification)) : standardBody(notification),
  );
  const own = Object.entries(webhook.headers).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  const seconds = String(Math.floor(now.getTime() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${seconds}.${body}`).digest('base64');
  return {
    body,
    headers: {
      ...headers,
      ...Object.fromEntries(own),
      'webhook-id': id,
      'webhook-timestamp': seconds,
      'webhook-signature': `v1,${signature}`,
    },
  };
}
