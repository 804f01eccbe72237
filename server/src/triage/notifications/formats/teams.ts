/** An Adaptive Card, for the Workflows trigger "When a Teams webhook request is received". */
import { cut } from '../../../core/database/text';
import { printable } from '../../../core/escape';
import type { Message } from '../message';
import { jsonPost, type Post } from './post';

/** Teams takes 28 kB. A digest has twelve lines, and a character takes up to three bytes. */
const MAX_LINE_LENGTH = 500;

/** A TextRun has no Markdown, as a TextBlock has. It would still evaluate `{{DATE(…)}}`. */
function textRun(line: string, style: object = {}): object {
  const text = cut(printable(line).replace(/\{(?=\{)/g, '{ '), MAX_LINE_LENGTH);
  return { type: 'TextRun', text, ...style };
}

function paragraph(inlines: object[], spacing = 'Default'): object {
  return { type: 'RichTextBlock', spacing, inlines };
}

export function teamsPost({ subject, opening, items, action }: Message): Post {
  const link = (url: string): object =>
    textRun(' Open', { color: 'Accent', selectAction: { type: 'Action.OpenUrl', url } });
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    msteams: { width: 'Full' },
    body: [
      paragraph([textRun(subject, { weight: 'Bolder', size: 'Medium' })]),
      paragraph([textRun(opening)]),
      ...items.map(({ text, url }) =>
        paragraph([textRun(text), ...(url ? [link(url)] : [])], 'Small'),
      ),
    ],
    actions: [{ type: 'Action.OpenUrl', title: action.label, url: action.url }],
  };
  return jsonPost({
    type: 'message',
    attachments: [
      { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content },
    ],
  });
}
