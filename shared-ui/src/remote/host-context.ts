import type { Host, Session } from '@redoubt/shared-contracts/host';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { createContext, useContext, useSyncExternalStore } from 'react';

export const HostContext = createContext<Host | null>(null);

export function useHost(): Host {
  const host = useContext(HostContext);
  if (!host) throw new Error('This component must be inside a view made by defineRemote.');
  return host;
}

/** For views whose audience is signed in. */
export function useSession(): Session {
  const { subscribe, current } = useHost().session;
  const session = useSyncExternalStore(subscribe, current);
  if (!session) throw new Error('This view needs a session: its audience must be signed-in users.');
  return session;
}

/** The tab's organization. */
export function useOrganization(): OrganizationSummary {
  const { organization } = useSession();
  if (!organization) throw new Error('You belong to no organization. Ask an admin to invite you.');
  return organization;
}
