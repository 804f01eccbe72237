import { allowOurOrigins } from '../../core/http/cors';
import type { App } from '../../core/http/create-app';
import { describeApi } from '../../core/http/openapi';
import { addSecurityHeaders } from '../../core/http/security-headers';
import type { Services } from '../../core/services';
import { agentRoutes } from '../../fleet/agents/routes';
import { commandRoutes } from '../../fleet/commands/routes';
import { downloadRoutes } from '../../fleet/downloads/routes';
import { crashRoutes } from '../../fleet/logs/routes';
import { metricRoutes } from '../../fleet/metrics/routes';
import { rolloutRoutes } from '../../fleet/rollouts/routes';
import { runtimeRoutes } from '../../fleet/runtimes/routes';
import { enforceAccess } from '../../identity/access/enforce';
import { accountLinkRoutes } from '../../identity/account-links/routes';
import { accountRoutes } from '../../identity/accounts/routes';
import { apiKeyRoutes } from '../../identity/api-keys/routes';
import { identityRoutes } from '../../identity/identities/routes';
import { invitationRoutes } from '../../identity/invitations/routes';
import { mfaRoutes } from '../../identity/mfa/routes';
import { sessionRoutes } from '../../identity/sessions/routes';
import { socialRoutes } from '../../identity/social/routes';
import { ssoRoutes } from '../../identity/sso/routes';
import { ssoSettingsRoutes } from '../../identity/sso/settings-routes';
import { agentProtocolRoutes } from '../../intake/agent-protocol/routes';
import { ingestRoutes } from '../../intake/shipped-logs/routes';
import { hostGroupRoutes } from '../../policy/host-groups/routes';
import { execScriptRoutes } from '../../policy/interpreters/routes';
import { scriptPolicyRoutes } from '../../policy/script-policies/routes';
import { settingsRoutes } from '../../policy/settings/routes';
import { auditRoutes } from '../../reports/audit-trail/routes';
import { dashboardRoutes } from '../../reports/dashboard/routes';
import { monthlyReportRoutes } from '../../reports/monthly-report/routes';
import { overviewRoutes } from '../../reports/overview/routes';
import { brandingRoutes } from '../../tenancy/branding/routes';
import { memberRoutes } from '../../tenancy/members/routes';
import { deletionRoutes } from '../../tenancy/organizations/deletion-routes';
import { organizationRoutes } from '../../tenancy/organizations/routes';
import { platformRoutes } from '../../tenancy/platform/routes';
import { alertRoutes } from '../../triage/alerts/routes';
import { triageRoutes } from '../../triage/alerts/triage-routes';
import { allowListRoutes } from '../../triage/allow-list/routes';
import { analysisPreferenceRoutes, analysisRoutes } from '../../triage/analysis/routes';
import { damageRoutes } from '../../triage/damage/routes';
import { feedDestinationRoutes } from '../../triage/feed-push/routes';
import { feedRoutes } from '../../triage/feed/routes';
import { incidentRoutes } from '../../triage/incidents/routes';
import { notificationRoutes } from '../../triage/notifications/routes';
import { restoreRoutes } from '../../triage/restores/routes';
import { savedViewRoutes } from '../../triage/saved-views/routes';
import { suspiciousRoutes } from '../../triage/suspicious-processes/routes';
import { consoleRoutes } from '../../web/console/routes';
import { kitRoutes } from '../../web/kit/routes';
import { manualRoutes } from '../../web/manual/routes';
import { releaseRoutes } from '../../web/releases/routes';
import { liveRoutes } from '../../web/subscriptions/routes';
import { configurationRoutes } from '../configuration/routes';
import { probeRoutes } from '../monitoring/probes';
import { prometheusRoutes } from '../monitoring/prometheus';

/** Ransomware and wiper are one implementation, under two families of paths. */
const FLEET_ROUTES = [agentRoutes, commandRoutes, crashRoutes, metricRoutes];
const FINDING_ROUTES = [
  suspiciousRoutes,
  alertRoutes,
  triageRoutes,
  allowListRoutes,
  analysisRoutes,
  damageRoutes,
  restoreRoutes,
];

const VARIANTS = [
  // The fleet's plain paths are not among these: installing and settings need them in any case.
  { variant: 'ransomware', prefix: '/api', routes: FINDING_ROUTES },
  {
    variant: 'wiper',
    prefix: '/api/wiper',
    routes: [...FLEET_ROUTES, ...FINDING_ROUTES],
  },
] as const;

/** The calls that an organization loses when a variant is turned off for it. */
async function variantRoutes(app: App, services: Services): Promise<void> {
  for (const { variant, prefix, routes } of VARIANTS) {
    await app.register(
      async (api: App) => {
        api.addHook('onRoute', (route) => {
          route.config = { ...route.config, variant };
        });
        for (const add of routes) add(api, services, variant);
      },
      { prefix },
    );
  }
}

export async function addRoutes(app: App, services: Services): Promise<void> {
  addSecurityHeaders(app, services.config);
  // Before access is enforced, as a preflight carries no credential.
  if (services.config.apiBaseUrl) await allowOurOrigins(app, services);
  enforceAccess(app, services);
  prometheusRoutes(app, services);
  await describeApi(app, services.config);

  await app.register(
    async (api: App) => {
      accountRoutes(api, services);
      accountLinkRoutes(api, services);
      sessionRoutes(api, services);
      mfaRoutes(api, services);
      identityRoutes(api, services);
      socialRoutes(api, services);
      ssoRoutes(api, services);
      ssoSettingsRoutes(api, services);
      organizationRoutes(api, services);
      deletionRoutes(api, services);
      brandingRoutes(api, services);
      platformRoutes(api, services);
      memberRoutes(api, services);
      invitationRoutes(api, services);
      apiKeyRoutes(api, services);
      configurationRoutes(api, services);

      settingsRoutes(api, services);
      hostGroupRoutes(api, services);
      execScriptRoutes(api, services);
      scriptPolicyRoutes(api, services);
      for (const add of FLEET_ROUTES) add(api, services, 'ransomware');
      rolloutRoutes(api, services);
      runtimeRoutes(api, services);
      releaseRoutes(api, services);
      auditRoutes(api, services);
      analysisPreferenceRoutes(api, services);
      incidentRoutes(api, services);
      savedViewRoutes(api, services);
      notificationRoutes(api, services);
      feedRoutes(api, services);
      feedDestinationRoutes(api, services);
      dashboardRoutes(api, services);
      monthlyReportRoutes(api, services);
      overviewRoutes(api, services);
      liveRoutes(api, services);
    },
    { prefix: '/api' },
  );
  await variantRoutes(app, services);
  await app.register(async (api: App) => ingestRoutes(api, services), { prefix: '/api' });
  agentProtocolRoutes(app, services);
  downloadRoutes(app, services);
  probeRoutes(app, services);
  await consoleRoutes(app, services);
  kitRoutes(app, services);
  manualRoutes(app, services);

  await app.ready();
}
