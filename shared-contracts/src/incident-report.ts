import { z } from 'zod';
import { brand } from './branding';
import { damageGap, damageRecovery, recoveryCounts } from './damage';
import { entityId, timestamp } from './envelope';
import { incidentDetails, indicator } from './incidents';

/** A file counts once on its host, however many of the incident's alerts hit it. */
export const incidentDamage = damageRecovery.omit({ other_alerts: true }).extend({
  hosts: z.array(recoveryCounts.extend({ agent_id: entityId })),
  gaps: z.array(damageGap),
});
export type IncidentDamage = z.infer<typeof incidentDamage>;

/** Something that could not be seen, and the hosts on which that is so. */
export const blindSpot = z.object({ description: z.string(), hosts: z.array(z.string()) });
export type BlindSpot = z.infer<typeof blindSpot>;

export const incidentReport = z.object({
  provider_name: z.string().nullable(),
  brand: brand.nullable(),
  made_at: timestamp,
  incident: incidentDetails,
  damage: incidentDamage,
  indicators: z.array(indicator),
  blind_spots: z.array(blindSpot),
});
export type IncidentReport = z.infer<typeof incidentReport>;
