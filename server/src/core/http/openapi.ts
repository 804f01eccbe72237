import swagger from '@fastify/swagger';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { VERSION } from '../../installation';
import type { ServingConfig } from '../config/config';
import { anyone, describeAccess } from './access';
import { answersBare } from './answers';
import type { App } from './create-app';

const organizationHeader = z.object({
  'x-organization-id': z.uuid().optional().describe("Defaults to the caller's own organization"),
});

/** The headings of the reference, each with the first parts of its calls' paths. */
const TOPICS = Object.entries({
  Alerts:
    /^(alerts|collapsed-alerts|log_alerts|process-list|saved_views|redoubt|damage|restores|events)$/,
  Incidents: /^incidents$/,
  'Agents and commands': /^(agents|commands?|downloads|rollouts|protection)$/,
  'Agent protocol and ingest': /^(agent|ingest)$/,
  'Logs and reports':
    /^(audit_logs|crash_logs|suspicious_process|performance-metrics|reports|overview)$/,
  Organizations: /^(organization|brand|invitation|configuration)$/,
  Platform: /^(platform|remotes|runtimes|live|openapi\.json)$/,
  'Settings and policies': /^(settings|hostgroup|script_policy|exec_script)$/,
});

function topicOf(path: string): string {
  const [, first = ''] = path.replace(/^\/wiper/, '').split('/');
  return TOPICS.find(([, parts]) => parts.test(first))?.[0] ?? 'Accounts and sign-in';
}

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
      const url = document.url.replace(/^\/api/, '');
      const schema = {
        ...document.schema,
        tags: [topicOf(url)],
        ...(usesHeader && { headers: organizationHeader }),
        description: `Who may call it: ${describeAccess(access)}.`,
        security: access.who === 'anyone' ? [] : [{ bearer: [] }],
      };
      return jsonSchemaTransform({ ...document, schema, url });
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
