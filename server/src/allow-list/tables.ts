import type { AllowedHash, AllowedProcess } from '@redoubt/shared-contracts/allow-list';
import type { ColumnType } from 'kysely';
import type { Tenant } from '../database/columns';

export const PARENT_CONDITIONS = ['parent_path', 'parent_sha256', 'parent_signer'] as const;
export const CONDITIONS = [
  'path',
  'sha256',
  'signer',
  'hostname',
  'user',
  'script',
  'command_line',
  ...PARENT_CONDITIONS,
] as const;
export type Conditions = Pick<AllowedProcess, (typeof CONDITIONS)[number] | 'variant'>;

export interface AllowListTables {
  allow_entries: Tenant &
    Conditions &
    Pick<AllowedProcess, 'all_customers' | 'hidden' | 'name' | 'reason' | 'created_by'> & {
      id: string;
      children: ColumnType<AllowedHash[], string | undefined, string>;
      created_at: Date;
      expires_at: Date | null;
    };
  allow_hits: Tenant & { entry_id: string; count: number; last_hit: Date };
}
