import type { Variant } from '@redoubt/shared-contracts/findings';
import type { Role } from '@redoubt/shared-contracts/organizations';
import type { SlotName, SlotProps } from '@redoubt/shared-contracts/slots';
import { createContext, useContext, type ComponentType } from 'react';
import { useSession } from '../remote/host-context';

/** A tab, action or card that a remote adds to a slot. */
export interface SlotPart<Name extends SlotName> {
  /** Unique across remotes. */
  key: string;
  title: string;
  role?: Role;
  variant?: Variant;
  /** Rendering it loads the remote. If that fails, or the part throws, it says so in its own place. */
  Component: ComponentType<SlotProps[Name]>;
}

export type SlotParts = { [Name in SlotName]?: readonly SlotPart<Name>[] };

/** The shell fills it from the remotes' descriptions. */
export const SlotsContext = createContext<SlotParts>({});

/** What a slot is about. */
export interface SlotSubject {
  /** The tab's organization unless given. */
  organization_id?: string;
  variant?: Variant;
}

const ROLES: readonly Role[] = ['viewer', 'analyst', 'admin'];

/** The parts that this user is offered for the subject, in order. None while there is no subject. */
export function useSlot<Name extends SlotName>(
  slot: Name,
  subject: SlotSubject | undefined,
): SlotPart<Name>[] {
  const parts: readonly SlotPart<Name>[] = useContext(SlotsContext)[slot] ?? [];
  const session = useSession();
  const id = subject?.organization_id ?? session.organization?.entity_id;
  const organization = session.organizations.find(({ entity_id }) => entity_id === id);
  if (!subject || !organization) return [];
  const variants = subject.variant ? [subject.variant] : organization.variants;
  return parts.filter(
    ({ role = 'viewer', variant }) =>
      ROLES.indexOf(organization.role) >= ROLES.indexOf(role) &&
      (!variant || variants.includes(variant)),
  );
}
