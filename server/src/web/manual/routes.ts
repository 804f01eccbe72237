import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { entityId } from '@redoubt/shared-contracts/envelope';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { brandAt, brandOfOrganization } from '../../core/brands/find-brand';
import type { App } from '../../core/http/create-app';
import { CACHING, publicFile, sendFileIn } from '../../core/http/files';
import { allowStyles } from '../../core/http/security-headers';
import type { Services } from '../../core/services';
import { API_REFERENCE, referencePages, type ApiDocument } from './api-reference';
import { USER_PAGES } from './branded';
import { readersIn } from './readers';
import { renderManual, titleOf, type Edition, type Page } from './render';

const FRONT_PAGE = 'README';

async function readPages(folder: string): Promise<Page[]> {
  const files = await readdir(folder).catch(() => []);
  const pages = files
    .filter((file) => file.endsWith('.md'))
    .map(async (file) => {
      const markdown = await readFile(join(folder, file), 'utf8');
      const name = file.slice(0, -'.md'.length);
      return { name, title: titleOf(markdown) ?? name, markdown };
    });
  return [...(await Promise.all(pages)), API_REFERENCE].sort((one, other) =>
    one.title.localeCompare(other.title),
  );
}

export function manualRoutes(app: App, { config, database }: Services): void {
  const folder = join(config.packageRoot, 'docs');
  const mainHostname = new URL(config.publicUrl).hostname;

  let reference: Page[] | undefined;

  /** The operator's own manual needs no database, so it can be read while that is away. */
  async function brandOf({
    query,
    hostname,
  }: FastifyRequest): Promise<Omit<Edition, 'pages' | 'readers'>> {
    const organizationId = entityId.safeParse((query as { org?: unknown }).org).data;
    const brand = organizationId && (await brandOfOrganization(database.unscoped, organizationId));
    if (brand) return { brand, organizationId };
    return { brand: hostname === mainHostname ? null : await brandAt(database.unscoped, hostname) };
  }

  async function sendPage(reply: FastifyReply, name: string): Promise<FastifyReply> {
    const look = await brandOf(reply.request);
    const all = await readPages(folder);
    const readers = readersIn(all.find((page) => page.name === FRONT_PAGE)?.markdown ?? '');
    const pages = all.filter((candidate) => !look.brand || USER_PAGES.has(candidate.name));
    const written =
      !look.brand && name.startsWith(API_REFERENCE.name)
        ? (reference ??= referencePages(app.swagger() as ApiDocument))
        : pages;
    const page = written.find((candidate) => candidate.name === (name || FRONT_PAGE));
    const isMissing = !page && name !== '';
    const shown = page ?? (isMissing ? 'Page not found' : 'Manual');
    const listed = pages.filter((candidate) => candidate.name !== FRONT_PAGE);
    const html = renderManual(
      { ...look, pages: listed, readers },
      shown,
      allowStyles(reply, config),
    );
    return reply
      .code(isMissing ? 404 : 200)
      .type('text/html; charset=utf-8')
      .send(html);
  }

  app.get('/docs', publicFile, (_request, reply) => sendPage(reply, ''));

  app.get<{ Params: { page: string } }>('/docs/:page', publicFile, (request, reply) =>
    sendPage(reply, request.params.page.replace(/\.md$/, '')),
  );

  app.get<{ Params: { '*': string } }>('/docs/images/*', publicFile, (request, reply) =>
    sendFileIn(reply, join(folder, 'images'), request.params['*'], CACHING.revalidate),
  );
}
