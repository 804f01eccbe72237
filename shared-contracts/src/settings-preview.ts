/** Which hosts a change would take out of alert-only mode. Many changes can, besides the setting's own. */
import { z } from 'zod';
import { policySettings } from './agent-settings';
import { updateAgentsBody } from './agents';
import { entityId } from './envelope';
import { variant } from './findings';
import { updateHostGroupBody } from './host-groups';
import { settingsBody, withheld } from './settings';

const mode = policySettings.shape.alert_only_mode.nullish();

/** Each part has the fields of the call that would make the change. */
export const plannedChange = z
  .object({
    settings: settingsBody.describe('As for `PUT /settings`'),
    hostgroup: updateHostGroupBody.describe('As for `PUT /hostgroup`'),
    deleted_hostgroup_id: entityId,
    agents: updateAgentsBody
      .pick({ tags: true, add_tags: true, remove_tags: true })
      .extend({
        entity_ids: updateAgentsBody.shape.entity_ids.unwrap(),
        settings: z
          .object({ alert_only_mode: mode, wiper_alert_only_mode: mode })
          .default({})
          .describe("The hosts' own values. Null takes one away"),
      })
      .describe('As for `PUT /agents`'),
    organization: z
      .object({ managed_by: entityId.nullish(), variants: z.array(variant).optional() })
      .describe('As for `PUT /organization`'),
  })
  .partial()
  .refine((parts) => Object.keys(parts).length === 1, 'Name one change');
export type PlannedChange = z.input<typeof plannedChange>;

/** For a variant in which at least one host would leave alert-only mode. */
export const leavingAlertOnly = z.object({
  variant,
  host_count: z.int(),
  /** The first by name. */
  hosts: z.array(z.object({ entity_id: entityId, name: z.string() })),
  /** On the hosts that would leave it. */
  withheld,
});
export type LeavingAlertOnly = z.infer<typeof leavingAlertOnly>;
