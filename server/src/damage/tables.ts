import type { GapCause, ReportedFile } from '@redoubt/shared-contracts/damage-report';
import type { GeneratedAlways } from 'kysely';
import type { Json, Tenant } from '../database/columns';

export interface DamageTables {
  damage_reports: Tenant & {
    serial: GeneratedAlways<number>;
    finding_id: string;
    received_at: Date;
    files: Json<ReportedFile[]>;
    gaps: Json<GapCause[]>;
    ended: boolean;
  };
}
