import type { Hooks } from '../../core/hooks';
import type { Services } from '../../core/services';
import { keepAlertOnly } from '../../policy/settings/changes';
import {
  applyOrganizationUpdate,
  withAlertOnlyModes,
} from '../../policy/settings/organization-modes';
import { settleKeyFootprint } from '../../tenancy/footprint/of-key';
import { renameHostInAlerts } from '../../triage/alerts/groups';
import { dismissDrillAlerts } from '../../triage/drills/alerts';
import { recordDrillResult } from '../../triage/drills/results';
import { noteCommandResult } from '../../triage/incidents/containment';
import { incidentScheduler } from '../../triage/incidents/joining/worker';
import { offerSlackChannel } from '../../triage/notifications/channels';
import { restoreOrderFor } from '../../triage/restores/order';

/** `services` is a function, since the hooks are part of them. */
export function createHooks(services: () => Services): Hooks {
  return {
    withAlertOnlyModes,
    organizationCreated: keepAlertOnly,
    organizationUpdated: (tx, update) => applyOrganizationUpdate(services(), tx, update),
    keyDeleted: (tx, deletion) => settleKeyFootprint(services(), tx, deletion),
    slackHookAdded: (tx, organization) => offerSlackChannel(services(), tx, organization),
    agentRenamed: (tx, agent, name) => renameHostInAlerts(services(), tx, agent, name),
    commandEnded: (tx, agent) => noteCommandResult(services(), tx, agent),
    drillEnded: (tx, agent, command) =>
      (command.command_type === 'upgrade' ? dismissDrillAlerts : recordDrillResult)(
        services(),
        tx,
        agent,
        command,
      ),
    incidentTasksAdded: incidentScheduler(services),
    restoreOrderFor,
  };
}
