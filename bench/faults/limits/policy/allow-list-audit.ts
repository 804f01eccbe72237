import type { AuditEntry } from '@redoubt/shared-contracts/audit';
import { repeat } from '../measure';
import type { Limit } from '../trial';
import { hashOf, MAX_HASHES } from './fill';

const MAX_BYTES_A_CHANGE = 300;

export const hashesInAudit: Limit = async ({ customer: { api }, check }) => {
  const allow = (body: object): Promise<{ entity_id: string }> =>
    api.call('PUT', '/process-list/allow', body);
  const { entity_id: parentId } = await allow({ sha256: hashOf(1, 0) });
  await repeat(MAX_HASHES, 1, (n) =>
    allow({ parentId, sha256: hashOf(1, n + 1), reason: `Version ${n}` }),
  );

  const trail = await api.call<AuditEntry[]>('GET', '/audit_logs?per_page=500');
  const changes = trail.filter(({ action }) => action === 'allow_list.changed');
  const { length } = JSON.stringify(changes.map(({ before, after }) => [before, after]));
  check(
    `${changes.length} audit rows hold ${length} bytes`,
    changes.length === MAX_HASHES && length < MAX_HASHES * MAX_BYTES_A_CHANGE,
  );
};
