import type { Member } from '@redoubt/shared-contracts/members';
import type { Role } from '@redoubt/shared-contracts/organizations';

export const ROLES: { value: Role; label: string; description: string }[] = [
  { value: 'admin', label: 'Admin', description: 'Also manages users, keys and settings.' },
  { value: 'analyst', label: 'Analyst', description: 'Triages alerts.' },
  { value: 'viewer', label: 'Viewer', description: 'Only reads.' },
];

export function roleLabel(role: Role): string {
  return ROLES.find(({ value }) => value === role)?.label ?? role;
}

export function nameOf({ first_name, last_name, email }: Member): string {
  return `${first_name} ${last_name}`.trim() || email;
}
