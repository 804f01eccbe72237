import type { CommandData, RestoreData } from '@redoubt/shared-contracts/commands';
import type {
  OrganizationSummary,
  updateOrganizationBody,
} from '@redoubt/shared-contracts/organizations';
import type { z } from 'zod';
import type { Actor } from './audit/audit';
import type { Queries } from './database/database';
import type { Row } from './database/tables';
import type { AgentKey } from './hosts/keys';

export type AlertOnlyModes = OrganizationSummary['global_agent_settings'];

export interface OrganizationUpdate {
  actor: Actor;
  before: Row<'organizations'>;
  after: Row<'organizations'>;
  /** `wanted` is what the request said, which is often just what it had read. */
  modes: {
    before: AlertOnlyModes;
    wanted: z.output<typeof updateOrganizationBody>['global_agent_settings'];
  };
}

export interface KeyDeletion {
  actor: Actor;
  organization: Pick<OrganizationSummary, 'entity_id' | 'organization_type'>;
  key: Row<'api_keys'>;
  revokesFootprint: boolean;
}

/**
 * All that an area needs from one that it may not import. `operations/serve/hooks.ts` supplies them.
 * Those that take a transaction run inside the change, and can refuse it by throwing.
 */
export interface Hooks {
  /** Keeps their order. */
  withAlertOnlyModes: <Organization extends { entity_id: string }>(
    db: Queries,
    organizations: Organization[],
  ) => Promise<(Organization & { global_agent_settings: AlertOnlyModes })[]>;
  organizationCreated: (tx: Queries, id: string) => Promise<void>;
  organizationUpdated: (tx: Queries, update: OrganizationUpdate) => Promise<void>;
  keyDeleted: (tx: Queries, deletion: KeyDeletion) => Promise<void>;
  slackHookAdded: (tx: Queries, organization: Row<'organizations'>) => Promise<void>;
  agentRenamed: (tx: Queries, agent: AgentKey, name: string | null) => Promise<void>;
  commandEnded: (tx: Queries, agent: AgentKey) => Promise<void>;
  /** For `run_drill`, and for `upgrade`, which ends with a drill. */
  drillEnded: (tx: Queries, agent: AgentKey, command: Row<'commands'>) => Promise<void>;
  /** Has the organization's incidents follow once the transaction commits: at once, or within seconds. */
  incidentTasksAdded: (organizationId: string, isUrgent: boolean) => void;
  /** The data of a `restore_files` command, with the attacks that it undoes. */
  restoreOrderFor: (tx: Queries, agent: AgentKey, chosen: RestoreData) => Promise<CommandData>;
}
