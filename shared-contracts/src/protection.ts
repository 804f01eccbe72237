/** Protected is a claim about a host, never about a setting. */
import { z } from 'zod';
import { entityId } from './envelope';
import { variant } from './findings';

/**
 * `protected`: its agent is online, can name and stop a process, has full coverage, and is out of
 * alert-only mode. `alert_only`: its agent is online, and one of the other three does not hold.
 * `monitor_only`: it has no agent. `dark`: its agent is not online.
 */
export const protectionState = z.enum(['protected', 'alert_only', 'monitor_only', 'dark']);
export type ProtectionState = z.infer<typeof protectionState>;

/** Why an agent's host is not protected. */
export const protectionGap = z.enum([
  'offline',
  'cannot_stop_processes',
  'lost_coverage',
  'alert_only_mode',
]);
export type ProtectionGap = z.infer<typeof protectionGap>;

/** Hosts by state. Revoked ones do not count. */
export const protectionCounts = z.record(protectionState, z.int());
export type ProtectionCounts = z.infer<typeof protectionCounts>;

/** One organization's hosts, for one of the variants that it has turned on. */
export const organizationProtection = z.object({
  organization_id: entityId,
  variant,
  hosts: protectionCounts,
});
export type OrganizationProtection = z.infer<typeof organizationProtection>;
