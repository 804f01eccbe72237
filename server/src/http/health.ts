import { sql } from 'kysely';
import { z } from 'zod';
import { anyone } from '../access/access';
import type { Services } from '../services';
import { answers, ok } from './answers';
import type { App } from './create-app';

export function healthRoutes(app: App, { database }: Services): void {
  app.get(
    '/healthz',
    {
      config: { access: anyone },
      schema: { hide: true, response: answers(z.object({ status: z.literal('ok') })) },
    },
    async () => {
      await sql`select 1`.execute(database.unscoped);
      return ok({ status: 'ok' as const });
    },
  );
}
