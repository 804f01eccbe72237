import { z } from 'zod';
import { email } from './fields';

/** `GET /platform/staff`, for platform admins: every platform admin and every employee. */
export const staffMember = z.object({
  /** The account's id, or the address where a configured platform admin has no account yet. */
  entity_id: z.string(),
  email: z.string(),
  full_name: z.string(),
  /** `pending`: configured, but with no account whose address is verified. */
  platform_admin: z.enum(['owner', 'configured', 'pending']).nullable(),
  is_employee: z.boolean(),
  mfa_enabled: z.boolean(),
});
export type StaffMember = z.infer<typeof staffMember>;

/** `PUT /platform/employee`. */
export const employeeBody = z.object({ email, is_employee: z.boolean() });
export type EmployeeBody = z.input<typeof employeeBody>;
