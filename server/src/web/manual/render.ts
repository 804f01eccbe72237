import { posix } from 'node:path';
import type { Brand } from '@redoubt/shared-contracts/branding';
import { Marked, type Token } from 'marked';
import { escapeHtml } from '../../core/escape';
import { PRODUCT_NAME } from '../../installation';
import { rename, USER_PAGES, withoutSections } from './branded';
import type { Reader } from './readers';
import { accentStyle, STYLE } from './style';

export interface Page {
  /** The file's name without `.md`. */
  name: string;
  title: string;
  markdown: string;
}

/** The whole manual, or a provider's customers' part of it. */
export interface Edition {
  pages: Page[];
  /** The index's sections, by which the menu is arranged. */
  readers: Reader[];
  brand: Brand | null;
  /** Whose brand it is, where the host name does not say. Every link passes it on. */
  organizationId?: string;
}

/** The anchor that GitHub gives a heading, so that one link works there and here. */
export function anchorFor(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, '')
    .replace(/\s/g, '-');
}

/** Undefined for a link to a file of the repository that is not part of the manual. */
function addressFor(href: string): string | undefined {
  if (/^(https?:|mailto:|#|\/)/i.test(href)) return href;
  const path = posix.join('/docs', href);
  if (!path.startsWith('/docs/') || /^[a-z]+:/i.test(href)) return undefined;
  return path.replace(/\.md(?=#|$)/, '');
}

/** Where an address leads in this edition. Undefined for a page that the edition leaves out. */
function linkIn({ pages, organizationId, brand }: Edition, address: string): string | undefined {
  const [, name, anchor = ''] = /^\/docs(?:\/([^#]*))?(#.*)?$/.exec(address) ?? [];
  if (!brand || !address.startsWith('/')) return address;
  if (name && !pages.some((page) => page.name === name)) return undefined;
  const query = organizationId ? `?org=${organizationId}` : '';
  return address.slice(0, address.length - anchor.length) + query + anchor;
}

function htmlOf(edition: Edition, page: Page): string {
  const marked = new Marked({
    renderer: {
      html: ({ text }) => (text.startsWith('<!--') ? '' : escapeHtml(text)),
      heading({ tokens, depth, text }) {
        return `<h${depth} id="${anchorFor(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      link({ href, tokens }) {
        const address = addressFor(href);
        const target = address && linkIn(edition, address);
        const label = this.parser.parseInline(tokens);
        return target ? `<a href="${escapeHtml(target)}">${label}</a>` : label;
      },
      image({ href, text }) {
        // The pictures show our own name and logo.
        if (edition.brand) return '';
        const address = escapeHtml(addressFor(href) ?? '');
        return `<a href="${address}"><img src="${address}" alt="${escapeHtml(text)}"></a>`;
      },
    },
  });
  let tokens: Token[] = marked.lexer(page.markdown);
  if (edition.brand) {
    tokens = withoutSections(tokens, USER_PAGES.get(page.name) ?? []);
    void marked.walkTokens(tokens, (token) => rename(token, nameOf(edition)));
  }
  return marked.parser(tokens).replace(/<(pre|table)>/g, '<$1 tabindex="0">');
}

function nameOf({ brand }: Edition): string {
  return brand?.product_name ?? PRODUCT_NAME;
}

export function titleOf(text: string): string | undefined {
  return /^# +(.+)$/m.exec(text)?.[1]?.replaceAll('`', '').trim();
}

function listOf(edition: Edition, current?: Page): string {
  const item = (page: Page): string => {
    const mark = page.name === current?.name ? ' aria-current="page"' : '';
    const href = linkIn(edition, `/docs/${encodeURIComponent(page.name)}`);
    return `<li><a href="${href}"${mark}>${escapeHtml(page.title)}</a></li>`;
  };
  const unlisted = new Map(edition.pages.map((page) => [page.name, page]));
  const list = (heading: string, names: string[]): string => {
    const pages = names.flatMap((name) => unlisted.get(name) ?? []);
    for (const name of names) unlisted.delete(name);
    const label = heading && `<p class="reader">${escapeHtml(heading)}</p>`;
    return pages.length > 0 ? `${label}<ul>${pages.map(item).join('')}</ul>` : '';
  };
  const lists = edition.readers.map(({ heading, names }) => list(heading, names));
  return lists.join('') + list('', [...unlisted.keys()]);
}

/** With a title in place of a page, it shows the list of pages under that title. */
export function renderManual(edition: Edition, shown: Page | string, styleNonce: string): string {
  const page = typeof shown === 'string' ? undefined : shown;
  const title = escapeHtml(typeof shown === 'string' ? shown : shown.title);
  const content = page ? htmlOf(edition, page) : `<h1>${title}</h1>${listOf(edition)}`;
  const { icon, logo, accent_color } = edition.brand ?? {};
  const name = escapeHtml(nameOf(edition));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · ${name}</title>
<link rel="icon" href="${escapeHtml(icon ?? 'data:,')}">
<style nonce="${styleNonce}">${STYLE}${accentStyle(accent_color)}</style>
</head>
<body>
<nav aria-label="Manual">
${logo ? `<img src="${escapeHtml(logo)}" alt="">` : ''}
<a class="home" href="${linkIn(edition, '/docs')}">${name} manual</a>
${listOf(edition, page)}
<a href="${linkIn(edition, '/')}">Open the console</a>
</nav>
<main>${content}</main>
</body>
</html>`;
}
