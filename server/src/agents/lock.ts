import type { Queries } from '../database/database';

export interface Host {
  organization_id: string;
  id: string;
  hostname: string;
}

/** Whatever changes a host's reports or alert groups takes this first, and so they take turns. */
export function lockAgent(tx: Queries, organizationId: string, agentId: string): Promise<Host> {
  return tx
    .selectFrom('agents')
    .select(['organization_id', 'id', 'hostname'])
    .where('organization_id', '=', organizationId)
    .where('id', '=', agentId)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow();
}
