/** The manual's tables that are written from the code. Each stands between two comments in its page. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIVE_KINDS } from '@redoubt/shared-contracts/live';
import { FAILURES } from '../../server/src/core/http/failures';
import { callsIn, prose, table, type ApiDocument } from '../../server/src/web/manual/api-reference';
import { ROOT } from '../workspaces';

const code = (text: string): string => `\`${text}\``;

/** "a user with at least the admin role, or an API key with the manage scope" is "admin, `manage`". */
function callersIn(description = ''): string {
  return description
    .replace(/^Who may call it: (an? )?|\.$/g, '')
    .replace(/user with at least the (\w+) role/, '$1')
    .replace(/(?:or an )?API key with the (.+) scope/, (_, scopes: string) =>
      scopes.split(' or ').map(code).join(', '),
    );
}

function routes(): string {
  const text = readFileSync(join(ROOT, 'compatibility/openapi.json'), 'utf8');
  const calls = callsIn(JSON.parse(text) as ApiDocument);
  const topics = [...new Set(calls.map(({ topic }) => topic))].sort();
  return topics
    .map((topic) => {
      const rows = calls
        .filter((call) => call.topic === topic)
        .map(({ title, hasTwin, description, summary }) => [
          code(title) + (hasTwin ? ' (W)' : ''),
          callersIn(description),
          prose(summary),
        ]);
      return `## ${topic}\n\n${IGNORE}\n${table(['Call', 'Who', 'Does'], rows)}`;
    })
    .join('\n\n');
}

function failures(): string {
  const rows = Object.entries(FAILURES).map(([status, { meaning, codes }]) => [
    status,
    meaning,
    codes.map(code).join(', '),
  ]);
  return `${IGNORE}\n${table(['Status', 'Meaning', '`code`'], rows)}`;
}

function liveKinds(): string {
  const kinds: string[] = [...LIVE_KINDS].sort();
  const own = kinds.filter((kind) => !kind.startsWith('wiper_'));
  const row = (label: string, hasTwin: boolean): string[] => [
    label,
    own
      .filter((kind) => kinds.includes(`wiper_${kind}`) === hasTwin)
      .map(code)
      .join(', '),
  ];
  const rows = [row('With a `wiper_` twin', true), row('Without', false)];
  return `${IGNORE}\n${table(['Kinds', '`kind`'], rows)}`;
}

/** Without padded columns, a change to one row changes one line. */
const IGNORE = '<!-- prettier-ignore -->';

const TABLES: Record<string, Record<string, () => string>> = {
  'docs/routes.md': { routes },
  'docs/api.md': { failures, 'live kinds': liveKinds },
};

/** Each such page as it should be, by its path in the repository. */
export function pagesWithTables(): Map<string, string> {
  const pages = Object.entries(TABLES).map(([path, tables]): [string, string] => {
    let page = readFileSync(join(ROOT, path), 'utf8');
    for (const [name, write] of Object.entries(tables)) {
      const opening = `<!-- Written by "npm run tables": ${name} -->`;
      const start = page.indexOf(opening);
      const end = page.indexOf(`<!-- End of ${name} -->`);
      if (start < 0 || end < start) throw new Error(`${path} has no place for its ${name}`);
      page = `${page.slice(0, start)}${opening}\n\n${write()}\n\n${page.slice(end)}`;
    }
    return [path, page];
  });
  return new Map(pages);
}
