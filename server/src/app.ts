import { accountRoutes } from './accounts/routes';
import { enforceAccess } from './access/enforce';
import { agentProtocolRoutes } from './agent-protocol/routes';
import { agentRoutes } from './agents/routes';
import { alertRoutes } from './alerts/routes';
import { apiKeyRoutes } from './api-keys/routes';
import { consoleRoutes } from './console/routes';
import type { App } from './http/create-app';
import { healthRoutes } from './http/health';
import { describeApi } from './http/openapi';
import { addSecurityHeaders } from './http/security-headers';
import { liveRoutes } from './live/routes';
import { manualRoutes } from './manual/routes';
import { mfaRoutes } from './mfa/routes';
import { organizationRoutes } from './organizations/routes';
import type { Services } from './services';

export async function addRoutes(app: App, services: Services): Promise<void> {
  await addSecurityHeaders(app, services.config);
  enforceAccess(app, services);
  await describeApi(app, services.config);

  await app.register(
    async (api: App) => {
      accountRoutes(api, services);
      mfaRoutes(api, services);
      organizationRoutes(api, services);
      apiKeyRoutes(api, services);
      agentRoutes(api, services);
      alertRoutes(api, services, 'ransomware');
      liveRoutes(api, services);
    },
    { prefix: '/api' },
  );
  agentProtocolRoutes(app, services);
  healthRoutes(app, services);
  await consoleRoutes(app, services);
  manualRoutes(app, services.config);
  await app.ready();
}
