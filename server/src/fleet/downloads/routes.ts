import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { agentRelease } from '@redoubt/shared-contracts/downloads';
import { reader } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import { notFound } from '../../core/http/api-error';
import type { App } from '../../core/http/create-app';
import { CACHING, publicFile } from '../../core/http/files';
import type { Services } from '../../core/services';
import { AGENT_VERSION } from '../../installation';
import { isOfferedElsewhere } from '../agent-queries/version';
import { INSTALLER, listArchives, type Packed } from './archives';

const TEXT = 'text/plain; charset=utf-8';

/** The files under `/downloads` hold nothing of this server's, so any web server can mirror them. */
export function downloadRoutes(app: App, services: Services): void {
  const { config } = services;
  const packAll = async (): Promise<Packed[]> =>
    Promise.all((await listArchives(services)).map(({ pack }) => pack()));
  const elsewhere = isOfferedElsewhere(config);

  app.get('/api/downloads', route(reader, 'The agent that is on offer', agentRelease), async () =>
    ok(
      elsewhere
        ? { elsewhere, version: config.agentVersion, archives: [] }
        : { elsewhere, version: AGENT_VERSION, archives: await packAll() },
    ),
  );

  app.get('/downloads/install.sh', publicFile, async (_request, reply) =>
    reply.type(TEXT).send(await readFile(INSTALLER)),
  );

  app.get('/downloads/SHA256SUMS', publicFile, async (_request, reply) => {
    const packed = await packAll();
    if (!packed.length) throw notFound('A built agent');
    return reply.type(TEXT).send(packed.map(({ sha256, name }) => `${sha256}  ${name}\n`).join(''));
  });

  app.get<{ Params: { rest: string } }>(
    '/downloads/redoubt-agent-:rest',
    publicFile,
    async (request, reply) => {
      const wanted = `redoubt-agent-${request.params.rest}`;
      const archive = (await listArchives(services)).find(({ name }) => name === wanted);
      if (!archive) throw notFound('The download');
      const { name, bytes, content } = await archive.pack();
      return reply
        .type(name.endsWith('.zip') ? 'application/zip' : 'application/gzip')
        .header('cache-control', CACHING.revalidate)
        .header('content-disposition', `attachment; filename="${name}"`)
        .header('content-length', bytes)
        .send(Readable.from(content(), { objectMode: false }));
    },
  );
}
