import { randomUUID } from 'node:crypto';
import type { EnrollBody, Enrollment } from '@redoubt/shared-contracts/agent-protocol';
import { AGENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { audit } from '../../core/audit/audit';
import { storable } from '../../core/database/text';
import { tagsAfter } from '../../core/hosts/labels';
import { ApiError, unauthorized } from '../../core/http/api-error';
import { digest, newToken } from '../../core/secrets/tokens';
import type { Services } from '../../core/services';
import { noteNameChanges } from '../../fleet/agents/name-changes';
import type { KeyCaller } from '../../identity/access/callers';
import { hostColumns } from './host-description';
import { organizationFor } from './placement';

/** A retry finds the same agent, and replaces the credential that never arrived. */
export async function enroll(
  services: Services,
  key: Pick<KeyCaller, 'actor' | 'keyId' | 'organizationId'>,
  body: EnrollBody,
): Promise<Enrollment> {
  const { database, live, now } = services;
  const { actor } = key;
  const placed = await organizationFor(database.unscoped, key, body.customer);
  const organizationId = placed.organization_id;
  const credential = newToken('agent');
  const columns = { ...hostColumns(body), credential_hash: digest(credential) };
  const newId = randomUUID();

  return database.scoped([organizationId], async (tx) => {
    const agent = await tx
      .insertInto('agents')
      .values({
        ...columns,
        organization_id: organizationId,
        id: newId,
        install_id: body.install_id,
        enrolled_at: now(),
      })
      .onConflict((conflict) =>
        conflict.columns(['organization_id', 'install_id']).doUpdateSet(columns),
      )
      .returning(['organization_id', 'id', 'platform', 'hostname', 'tags', 'revoked_at'])
      .executeTakeFirstOrThrow();
    if (agent.revoked_at) {
      throw unauthorized(
        'agent_revoked',
        'This agent was revoked. Enrol it with an empty state folder.',
      );
    }
    const tags = tagsAfter(agent.tags, { add_tags: body.tags?.map(storable) });
    if (tags.length > AGENT_LIMITS.tags) {
      const message = `The host would have more than ${AGENT_LIMITS.tags} tags.`;
      throw new ApiError(400, message, { field: 'tags', code: 'too_many_tags' });
    }
    const hasNewTags = tags.length > agent.tags.length;
    if (hasNewTags) {
      await tx
        .updateTable('agents')
        .set({ tags })
        .where('organization_id', '=', organizationId)
        .where('id', '=', agent.id)
        .execute();
    }

    const isNew = agent.id === newId;
    await audit(tx, organizationId, {
      action: 'agent.enrolled',
      actor,
      at: now(),
      targetId: agent.id,
      after: { hostname: agent.hostname, again: !isNew, ...(hasNewTags && { tags }) },
    });
    await noteNameChanges(services, tx, [agent]);
    live.hint(isNew ? 'create' : 'update', 'agent', organizationId, [agent.id]);
    return { ...placed, agent_id: agent.id, credential };
  });
}
