/** The manual as a provider's customers get it: the pages for users, under the provider's name. */
import type { Token } from 'marked';
import { PRODUCT_NAME } from '../../installation';

/** Each with its sections that are for whoever runs or changes the server. */
export const USER_PAGES = new Map<string, string[]>([
  ['agent', []],
  ['api', ['Releases']],
  ['commands', []],
  ['console', []],
  ['copies', []],
  ['damage', []],
  ['detection', []],
  ['events', []],
  ['file-servers', []],
  ['incidents', []],
  ['ingest', ['Saved logs']],
  ['install-agent', ['The files']],
  ['logs', []],
  ['notifications', []],
  ['overview', []],
  ['paging', []],
  ['policies', []],
  ['reports', []],
  ['restore', []],
  ['routes', ['Platform']],
  ['triage', ['The dashboard']],
  ['upgrades', ['Node for other processors']],
  ['windows', []],
  ['wiper', []],
]);

/** The agent's variables are not among these: its users must type them as they are. */
const SERVER_SETTING = /^REDOUBT_(?!AGENT_)[A-Z_]+$/;

/** Without those sections, and the sections below them. */
export function withoutSections(tokens: Token[], headings: string[]): Token[] {
  let omittedDepth = Infinity;
  return tokens.filter((token) => {
    if (token.type === 'heading' && token.depth <= omittedDepth)
      omittedDepth = headings.includes(token.text as string) ? (token.depth as number) : Infinity;
    return omittedDepth === Infinity;
  });
}

/** Commands and paths keep our name, since they would not work under another. */
export function rename(token: Token, productName: string): void {
  if (token.type === 'codespan' && SERVER_SETTING.test(token.text as string)) {
    Object.assign(token, { type: 'text', text: 'a server setting' });
  } else if (token.type === 'code' || token.type === 'codespan') {
    token.text = (token.text as string).replaceAll('redoubt.example.com', 'console.example.com');
  } else if (token.type === 'text') {
    token.text = (token.text as string).replaceAll(PRODUCT_NAME, () => productName);
  }
}
