/** Finds the organization in which an enrolment key puts a host. */
import type { PlacedIn } from '@redoubt/shared-contracts/agent-protocol';
import type { Queries } from '../../core/database/database';
import { ApiError } from '../../core/http/api-error';
import type { FailureCode } from '../../core/http/failures';
import type { KeyCaller } from '../../identity/access/callers';

/** As many as fit the message that an agent prints. */
const MAX_IDS_SHOWN = 4;

const comparable = (name: string): string =>
  name.normalize().trim().replace(/\s+/g, ' ').toLowerCase();

function refusal(code: FailureCode<400>, message: string): ApiError {
  return new ApiError(400, message, { field: 'customer', code });
}

/**
 * The key's own organization, or the one that `customer` names among that and those it manages.
 * Another provider's customer is answered like one that does not exist.
 */
export async function organizationFor(
  db: Queries,
  { keyId, organizationId: keyOrganizationId }: Pick<KeyCaller, 'keyId' | 'organizationId'>,
  customer: string | undefined,
): Promise<PlacedIn> {
  const key = db.selectFrom('api_keys').select('enrolls_customers').where('id', '=', keyId);
  const isOldKey = customer !== undefined && !(await key.executeTakeFirst())?.enrolls_customers;
  const candidates = await db
    .selectFrom('organizations')
    .select(['id as organization_id', 'name as organization_name'])
    .where((eb) =>
      customer === undefined || isOldKey
        ? eb('id', '=', keyOrganizationId)
        : eb.or([eb('id', '=', keyOrganizationId), eb('managed_by', '=', keyOrganizationId)]),
    )
    .where('deleted_at', 'is', null)
    .orderBy('id')
    .execute();
  const wanted = comparable(customer ?? keyOrganizationId);
  const byId = candidates.find(({ organization_id }) => organization_id === wanted);
  if (byId) return byId;

  const named = candidates.filter((each) => comparable(each.organization_name) === wanted);
  const [only, another] = named;
  if (!only && isOldKey) {
    throw refusal(
      'key_too_old',
      "This key was made before keys could enrol a customer's hosts. Make a new one under API Keys.",
    );
  }
  if (!only) {
    throw refusal('customer_unknown', `The key's organization manages no customer "${customer}".`);
  }
  if (!another) return only;
  const ids = named.slice(0, MAX_IDS_SHOWN).map(({ organization_id }) => organization_id);
  throw refusal(
    'customer_ambiguous',
    `${named.length} customers have that name. Give an id instead, such as ${ids.join(' or ')}.`,
  );
}
