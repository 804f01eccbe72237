/** Which customer a host belongs to, and with which tags, as `--customer` and `--tag` say. */
import type { EnrollBody, Enrollment, Placement } from '@redoubt/shared-contracts/agent-protocol';
import type { FormerEnrollment } from '../state/identity';
import { CallError, type ServerClient } from './client';

/** The server is older than `--customer` and `--tag`. */
export const PLACEMENT_UNKNOWN = 'placement_unknown';

/** Whether the enrolment already has all that is asked for. */
export function isPlaced(saved: FormerEnrollment, { customer, tags = [] }: Placement): boolean {
  const names = [saved.customer?.toLowerCase(), saved.organization_id];
  return (
    (!customer || names.includes(customer.toLowerCase())) &&
    tags.every((tag) => saved.tags?.includes(tag))
  );
}

/**
 * What to ask the server for. A host stays with its customer until another is named, whatever the
 * customer is called by now, so a provider's new key cannot move it to the provider by mistake.
 */
export function placementFor(last: FormerEnrollment | undefined, asked: Placement): Placement {
  const stays = last?.customer && isPlaced(last, { customer: asked.customer });
  return { customer: stays ? last.organization_id : asked.customer, tags: asked.tags };
}

/**
 * Resolves to the placement with the customer's id. An older server would ignore both fields and
 * enrol the host in the key's own organization, so this is asked first, and such a server refuses it.
 */
export async function checkPlacement(
  client: ServerClient,
  placement: Placement,
  signal: AbortSignal,
): Promise<Placement> {
  if (!placement.customer && !placement.tags?.length) return {};
  try {
    const { organization_id } = await client.checkPlacement(placement, signal);
    return { customer: organization_id, tags: placement.tags };
  } catch (error) {
    if (!(error instanceof CallError && error.fault === 'refused' && error.status === 404))
      throw error;
    const message = 'it is too old to take --customer and --tag';
    throw new CallError('refused', message, error.status, undefined, PLACEMENT_UNKNOWN);
  }
}

export async function enrollPlaced(
  client: ServerClient,
  { customer, tags, ...body }: EnrollBody,
  signal: AbortSignal,
): Promise<Enrollment> {
  const placement = await checkPlacement(client, { customer, tags }, signal);
  return client.enroll({ ...body, ...placement }, signal);
}
