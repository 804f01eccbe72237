import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { marked } from 'marked';
import { FAILURES } from '../../server/src/core/http/failures';
import { readersIn } from '../../server/src/web/manual/readers';
import { anchorFor } from '../../server/src/web/manual/render';
import { ROOT } from '../workspaces';
import { SCREENS } from './screens';
import { pagesWithTables } from './tables';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const NAMES = readdirSync(join(ROOT, 'docs')).flatMap((file) => /(.+)\.md$/.exec(file)?.[1] ?? []);
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'SECURITY.md',
  ...NAMES.map((name) => `docs/${name}.md`),
];

/** The first release served these, and links to them are out there. */
const RELEASED =
  `agent api architecture commands configuration console deployment detection development
  faults getting-started ingest install-agent limits logs notifications operations organizations
  performance policies remotes reports scaling security sign-in triage wiper`.split(/\s+/);

const tokens = new Map(
  PAGES.map((page) => {
    const all = [];
    marked.walkTokens(marked.lexer(read(page)), (token) => void all.push(token));
    return [page, all];
  }),
);
const tokensOf = (page: string, ...types: string[]) =>
  tokens.get(page).filter(({ type }) => types.includes(type));

function resolves(page: string, href: string) {
  if (/^https?:/.test(href) || href === '/docs/api-reference') return true;
  const [path, anchor] = href.split('#');
  const target = path ? normalize(join(dirname(page), path)) : page;
  if (!existsSync(join(ROOT, target))) return false;
  return !anchor || tokensOf(target, 'heading').some(({ text }) => anchorFor(text) === anchor);
}

test('every link, anchor and picture resolves', () => {
  const broken = PAGES.flatMap((page) =>
    tokensOf(page, 'link', 'image')
      .filter(({ href }) => !resolves(page, href))
      .map(({ href }) => `${page}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test('the index lists each page once, under one reader', () => {
  const listed = readersIn(read('docs/README.md')).flatMap(({ names }) => names);
  const pages = [...NAMES.filter((name) => name !== 'README'), 'api-reference'];
  expect(listed.sort()).toEqual(pages.sort());
});

test('each released page is still there', () => {
  expect(NAMES).toEqual(expect.arrayContaining(RELEASED));
});

test('the pictures are those that the script makes, and each is shown with a description', () => {
  const made = Object.keys(SCREENS)
    .map((name) => `images/${name}.webp`)
    .sort();
  const files = readdirSync(join(ROOT, 'docs/images')).map((file) => `images/${file}`);
  const shown = PAGES.flatMap((page) => tokensOf(page, 'image'));
  expect(files.sort()).toEqual(made);
  expect([...new Set(shown.map(({ href }) => href.replace('docs/', '')))].sort()).toEqual(made);
  expect(shown.filter(({ text }) => !text)).toEqual([]);
});

test('the tables are up to date; "npm run tables" writes them', () => {
  for (const [path, page] of pagesWithTables()) expect(read(path)).toBe(page);
});

// The compiler holds the other direction: no answer can have a code that the table lacks.
test('the server still sends each code in the table of failures', () => {
  const source = readdirSync(join(ROOT, 'server/src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !/\.test\.|^testing|http.failures/.test(file))
    .map((file) => read(`server/src/${file}`))
    .join('');
  const codes = Object.values(FAILURES).flatMap(({ codes }) => codes);
  expect(codes.filter((code) => !source.includes(`'${code}'`))).toEqual([]);
});
