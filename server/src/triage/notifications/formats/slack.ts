import { printable } from '../../../core/escape';
import type { Message } from '../message';
import { jsonPost, type Post } from './post';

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
  return jsonPost(payload);
}
