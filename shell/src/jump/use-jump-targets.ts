import type { Agent } from '@redoubt/shared-contracts/agents';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { createApiClient, toFailure } from '@redoubt/shared-ui';
import { fold, printable } from '@redoubt/shared-ui/workbench';
import { useEffect, useState } from 'react';
import { useSelector } from 'react-redux';
import { useLocation } from 'react-router-dom';
import { isEnabledIn, isInAudience, viewsOf } from '../core/views';
import { useCurrentHost } from '../host/host-context';
import { selectSession } from '../session/selectors';

const MAX_PER_KIND = 8;
const DEBOUNCE_MS = 150;

export interface JumpTarget {
  label: string;
  kind: string;
  to: string;
  /** Set if choosing it switches to this organization. */
  organization?: string;
}

/** The fewest organizations that, with all they manage, cover all that the user can access. */
function rootOrganizations(organizations: OrganizationSummary[]): OrganizationSummary[] {
  const open = organizations.filter(({ blocked_by }) => !blocked_by);
  const platform = open.find(({ organization_type }) => organization_type === 'superadmin');
  const ids = new Set(open.map(({ entity_id }) => entity_id));
  return platform ? [platform] : open.filter(({ managed_by }) => !ids.has(managed_by ?? ''));
}

interface HostSearch {
  search: string;
  agents: Agent[];
  problem?: string;
}

function useHostSearch(search: string): HostSearch | undefined {
  const host = useCurrentHost();
  const [found, setFound] = useState<HostSearch>();
  useEffect(() => {
    if (!search) return;
    const api = createApiClient(host.request);
    const stop = new AbortController();
    const query = { search, scope: 'managed', per_page: MAX_PER_KIND } as const;
    const timer = setTimeout(() => {
      const requests = rootOrganizations(host.session.current()?.organizations ?? []).map(
        ({ entity_id }) =>
          api({
            path: '/agents',
            organization: entity_id,
            query,
            quiet: true,
            signal: stop.signal,
          }),
      );
      Promise.all(requests).then(
        (lists) => setFound({ search, agents: lists.flat() }),
        (error: unknown) =>
          stop.signal.aborted ||
          setFound({ search, agents: [], problem: toFailure(error).message }),
      );
    }, DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [host, search]);
  return found?.search === search ? found : undefined;
}

/** Screens, then customers, then hosts. Hosts arrive last, so they never shift the other options. */
export function useJumpTargets(typed: string): { targets: JumpTarget[]; status: string } {
  const { config } = useCurrentHost();
  const session = useSelector(selectSession);
  const { pathname } = useLocation();
  const search = typed.trim();
  const hosts = useHostSearch(search);
  const matchIndex = ({ label }: JumpTarget): number => fold(label).indexOf(fold(search));
  const matching = (targets: JumpTarget[]): JumpTarget[] =>
    targets
      .filter((target) => matchIndex(target) >= 0)
      .sort((one, other) => matchIndex(one) - matchIndex(other));

  const screens = viewsOf(config)
    .filter((view) => isEnabledIn(session?.organization, view))
    .flatMap(({ layout, audience, path, title }) =>
      layout === 'main' &&
      path &&
      !path.includes(':') &&
      isInAudience(audience, session?.user ?? null)
        ? { label: title, kind: 'Screen', to: path }
        : [],
    );
  const customers = (session?.organizations ?? []).map(({ name, entity_id }) => ({
    label: name,
    kind: 'Customer',
    to: `${pathname}?org=${entity_id}`,
    organization: entity_id,
  }));
  const targets = [
    ...matching(screens),
    ...matching(customers).slice(0, MAX_PER_KIND),
    ...(hosts?.agents ?? []).slice(0, MAX_PER_KIND).map((agent) => ({
      label: printable(agent.name ?? agent.hostname),
      kind: `Host of ${agent.organization_name}`,
      to: `/agents?org=${agent.organization_id}&open=${agent.entity_id}`,
    })),
  ];
  if (hosts?.problem) return { targets, status: `Hosts could not be searched. ${hosts.problem}` };
  if (search && !hosts) return { targets, status: 'Searching hosts…' };
  return { targets, status: targets.length > 0 ? '' : 'Nothing matches.' };
}
