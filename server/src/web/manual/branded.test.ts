import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { escapeHtml } from '../../core/escape';
import { useServer } from '../../testing/harness';
import { aPng } from '../../testing/png';
import { USER_PAGES } from './branded';

const server = useServer();
const NAME = '<b>Night</b> $& *watch*';
const HOSTNAME = 'portal.example.com';
let client: string, icon: string;

beforeAll(async () => {
  const provider = await server.organization('Provider', 'mssp');
  client = await server.organization('Client', 'client', provider);
  icon = await aPng('icon');
  const brand = { product_name: NAME, accent_color: '#0a7d5a', icon };
  await server.owner.in(provider).put('/organization/brand', { ...brand, hostname: HOSTNAME });
});

function read(path: string, host?: string) {
  return new Promise<{ status: number; html: string }>((done) =>
    get(server.url + path, { headers: host ? { host } : {} }, async (response) =>
      done({ status: response.statusCode, html: await text(response) }),
    ),
  );
}

test.each(['its host name', 'the main address'])(
  "at %s, every page that a customer can reach is a user's page in the brand",
  async (where) => {
    const [query, host] = where === 'its host name' ? ['', HOSTNAME] : [`?org=${client}`];
    const paths = new Set([`/docs${query}`]);
    for (const path of paths) {
      const { status, html } = await read(path, host);
      const prose = html.replace(/<code.*?<\/code>/gs, '');
      expect([path, status, prose.match(/.{0,30}redoubt.{0,30}/gi)]).toEqual([path, 200, null]);
      expect([path, html.match(/REDOUBT_(?!AGENT_)\w+|redoubt\.example|<b>|<em>watch/g)]).toEqual([
        path,
        null,
      ]);
      expect(html).not.toContain('/docs/images/');
      expect(html).toContain(` · ${escapeHtml(NAME)}</title>`);
      expect(html).toContain(`<link rel="icon" href="${icon}">`);
      for (const [, link] of html.matchAll(/href="(\/docs[^"#]*)/g)) paths.add(link);
    }
    expect([...paths].slice(1).sort()).toEqual(
      [...USER_PAGES.keys()].map((name) => `/docs/${name}${query}`).sort(),
    );
    expect((await read(`/docs/agent${query}`, host)).html).toContain('redoubt-agent drill');
    for (const name of ['configuration', 'README', 'api-reference']) {
      const { status, html } = await read(`/docs/${name}${query}`, host);
      expect([status, /redoubt/i.test(html)]).toEqual([404, false]);
    }
  },
);

test('everyone else gets the whole manual', async () => {
  for (const query of ['', '?org=nonsense', `?org=${await server.organization('Alone')}`])
    expect((await read(`/docs/configuration${query}`)).html).toContain('Redoubt manual');
});

test('the menu is arranged by reader', async () => {
  const { html } = await read('/docs/triage');
  expect(html).toMatch(/For analysts<\/p><ul><li><a href="\/docs\/console">/);
  expect(html).toMatch(/For developers<\/p><ul><li><a href="\/docs\/api">/);
  expect(html.match(/<li><a href="\/docs\/triage"/g)).toHaveLength(1);
});

test("a page's picture is served as one, and the page may show it", async () => {
  const page = await fetch(`${server.url}/docs/triage`);
  expect(page.headers.get('content-security-policy')).toContain("img-src 'self'");
  const [, path] = /<img src="(\/docs\/images\/[^"]+)" alt="[^"]/.exec(await page.text());
  const picture = await fetch(server.url + path);
  expect(picture.headers.get('content-type')).toBe('image/webp');
  expect(Buffer.from(await picture.arrayBuffer())).toEqual(
    readFileSync(join(__dirname, '../../../..', path)),
  );
});

test('each section that is left out still has that heading', () => {
  for (const [name, headings] of USER_PAGES) {
    const lines = readFileSync(join(__dirname, `../../../../docs/${name}.md`), 'utf8').split('\n');
    expect(lines).toEqual(expect.arrayContaining(headings.map((heading) => `## ${heading}`)));
  }
});
