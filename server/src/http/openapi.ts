import swagger from '@fastify/swagger';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { anyone, describeAccess } from '../access/access';
import type { ServingConfig } from '../config/config';
import { VERSION } from '../installation';
import { answersBare } from './answers';
import type { App } from './create-app';

const organizationHeader = z.object({
  'x-organization-id': z.uuid().optional().describe("Defaults to the caller's own organization"),
});

export async function describeApi(app: App, config: ServingConfig): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Redoubt', version: VERSION },
      servers: [{ url: config.apiBaseUrl ?? `${config.publicUrl}/api` }],
      components: { securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } } },
    },
    // The paths are relative to the server's address, wherever a proxy has put that.
    stripBasePath: false,
    transform(document) {
      const access = document.route.config?.access ?? anyone;
      const usesHeader = access.who === 'member' && !access.organizationFrom;
      const schema = {
        ...document.schema,
        ...(usesHeader && { headers: organizationHeader }),
        description: `Who may call it: ${describeAccess(access)}.`,
        security: access.who === 'anyone' ? [] : [{ bearer: [] }],
      };
      return jsonSchemaTransform({ ...document, schema, url: document.url.replace(/^\/api/, '') });
    },
  });

  app.get(
    '/api/openapi.json',
    {
      config: { access: anyone },
      schema: { summary: 'This description', response: answersBare(z.unknown()) },
    },
    async () => app.swagger(),
  );
}
