import { createHmac, randomBytes } from 'node:crypto';
import type { NotificationBatch } from '../../core/database/tables/notifications';
import { printable } from '../../core/escape';
import { sizeOf } from './items';
import { linkTo, type Customer, type Message } from './message';

export interface Post {
  headers: Record<string, string>;
  body: string;
}

const JSON_TYPE = { 'content-type': 'application/json' };

/** Slack takes up to 3,000 characters in a block, and escaping can make five of one. */
const MAX_SLACK_LINE_LENGTH = 580;

/** With these three escaped and markup off, no text can become a mention, a link or formatting. */
function forSlack(text: string): string {
  return [...printable(text)]
    .slice(0, MAX_SLACK_LINE_LENGTH)
    .join('')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

function slackText(line: string): object {
  return { type: 'plain_text', emoji: false, text: forSlack(line) };
}

/** Only our own words stand in a link, since markup is on there. */
function slackLink(url: string, label: string): object {
  return { type: 'mrkdwn', text: `<${url.replaceAll('&', '&amp;')}|${label}>` };
}

export function slackPost({ subject, opening, items, action }: Message): Post {
  const blocks = [
    ...[subject, opening].map(slackText),
    ...items.flatMap(({ text, url }) => [
      slackText(text),
      ...(url ? [slackLink(url, 'Open')] : []),
    ]),
    slackLink(action.url, action.label),
  ].map((text) => ({ type: 'section', text }));
  const payload = {
    text: forSlack(subject),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks,
  };
  return { headers: JSON_TYPE, body: JSON.stringify(payload) };
}

const SECRET_PREFIX = 'whsec_';

export function newWebhookSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString('base64');
}

interface WebhookEvent {
  /** The same in every attempt, so that a receiver can tell a repeat. */
  id: string;
  at: Date;
  news: NotificationBatch;
  message: Message;
  customer: Customer;
  publicUrl: string;
}

function typeOf(news: NotificationBatch): string {
  const [first] = news.items;
  if (!first) return 'test';
  return sizeOf(news) > 1 ? 'digest' : first.kind;
}

/** Signed as the Standard Webhooks specification says, for which receivers have libraries. */
export function webhookPost(
  { id, at, news, message, customer, publicUrl }: WebhookEvent,
  secret: string,
  now: Date,
): Post {
  const items = news.items.map((item) => ({ ...item, url: linkTo(item, publicUrl, customer) }));
  const data = {
    ...news,
    items,
    organization: customer,
    subject: message.subject,
    url: message.action.url,
  };
  const body = JSON.stringify({ type: typeOf(news), timestamp: at.toISOString(), data });
  const seconds = String(Math.floor(now.getTime() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${seconds}.${body}`).digest('base64');
  return {
    body,
    headers: {
      ...JSON_TYPE,
      'webhook-id': id,
      'webhook-timestamp': seconds,
      'webhook-signature': `v1,${signature}`,
    },
  };
}
