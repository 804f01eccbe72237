import type { Settings } from '@redoubt/shared-contracts/settings';
import type { Queries } from '../../core/database/database';

/** Admins are the organization's own, not its provider's, and only those who have proved their address. */
export async function reportRecipients(
  db: Queries,
  organizationId: string,
  choice: Settings['report_recipients'],
): Promise<string[]> {
  const contact = db
    .selectFrom('organizations')
    .select('contact_email as email')
    .where('id', '=', organizationId);
  const admins = db
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'user_id')
    .select('email')
    .where((eb) => eb.and({ organization_id: organizationId, role: 'admin', email_verified: true }))
    .orderBy('email');

  const queries = {
    nobody: [],
    contact: [contact],
    admins: [admins],
    contact_and_admins: [contact, admins],
  }[choice];
  const addresses = new Set<string>();
  for (const query of queries)
    for (const { email } of await query.execute()) if (email) addresses.add(email.toLowerCase());
  return [...addresses];
}
