import {
  damagedFile,
  damagedFilesQuery,
  damagedFolder,
  damagedFoldersQuery,
  damageExportQuery,
  damageFilters,
  damageGap,
  damageRecovery,
  damageTotals,
} from '@redoubt/shared-contracts/damage';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { answersFile } from '../../core/exports/download';
import { reader } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, scopeOf } from '../../identity/access/enforce';
import { withManaged } from '../../identity/access/scope';
import { exportDamage } from './export';
import { listFiles } from './files';
import { listFolders } from './folders';
import { listGaps } from './gaps';
import { recoveryOf } from './recovery';
import type { DamageScope, Filters } from './scope';
import { totalsOf } from './totals';

export function damageRoutes(app: App, services: Services, variant: Variant): void {
  const matching = { querystring: damageFilters };

  /** The route's own scope leaves out the customers that have only the other variant on. */
  async function damageScopeOf(request: FastifyRequest & { query: Filters }): Promise<DamageScope> {
    const { organization, organizationIds } = scopeOf(request);
    const { all_variants, scope } = request.query;
    const own = { organizationIds, variant, now: services.now(), signal: request.signal };
    if (!all_variants || scope !== 'managed') return own;
    const { access } = callerOf(request, 'user', 'key');
    const managed = await withManaged(services.database.unscoped, organization, access);
    return { ...own, organizationIds: managed };
  }

  app.get(
    '/damage',
    route(reader, 'A page of the folders with destroyed files', z.array(damagedFolder), {
      querystring: damagedFoldersQuery,
    }),
    async (request) => ok(await listFolders(services, await damageScopeOf(request), request.query)),
  );

  app.get(
    '/damage/count',
    route(reader, 'How many folders, files and hosts match', damageTotals, matching),
    async (request) => ok(await totalsOf(services, await damageScopeOf(request), request.query)),
  );

  app.get(
    '/damage/recovery',
    route(
      reader,
      'How many files can be restored, and why not the others',
      damageRecovery,
      matching,
    ),
    async (request) => ok(await recoveryOf(services, await damageScopeOf(request), request.query)),
  );

  app.get(
    '/damage/files',
    route(reader, 'A page of the destroyed files, by host and path', z.array(damagedFile), {
      querystring: damagedFilesQuery,
    }),
    async (request) => ok(await listFiles(services, await damageScopeOf(request), request.query)),
  );

  app.get(
    '/damage/gaps',
    route(reader, 'The attacked hosts whose list may be incomplete', z.array(damageGap), matching),
    async (request) => ok(await listGaps(services, await damageScopeOf(request), request.query)),
  );

  app.get(
    '/damage/export',
    {
      config: { access: reader },
      schema: {
        summary: 'Every destroyed file that matches, as the list to restore from backup',
        querystring: damageExportQuery,
        response: answersFile('text/csv', 'text/plain'),
      },
    },
    async (request, reply) =>
      exportDamage(services, await damageScopeOf(request), request.query, reply),
  );
}
