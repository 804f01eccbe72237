import type { ApiClient } from '@redoubt/shared-contracts/api';
import type { Host } from '@redoubt/shared-contracts/host';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { fetchConfig } from '../core/fetch-config';
import type { HostManager } from '../host/host-manager';
import { remotesIn } from '../session/staged-releases';
import { createRemoteLoader, type RemoteLoader } from './remote-loader';

async function fetchLatest(api: ApiClient, host: Host): Promise<RemoteDescription[]> {
  const organization = host.session.current()?.organization?.entity_id;
  const [{ remotes }, staged] = await Promise.all([
    fetchConfig(),
    organization ? api({ path: '/remotes/staged', quiet: true }) : [],
  ]);
  return remotesIn(organization, remotes, staged);
}

/**
 * A loader for the releases of the tab's organization. Two releases of one remote would mix up their
 * chunks, so entering an organization that has another release of a loaded remote reloads the page.
 */
export function followOrganization(hosts: HostManager, api: ApiClient): RemoteLoader {
  let host = hosts.current();
  const loader = createRemoteLoader(host.config.remotes, () =>
    fetchLatest(api, host).catch(() => undefined),
  );
  hosts.subscribe(() => {
    if (host === hosts.current()) return;
    host = hosts.current();
    const needsReload = loader.switchTo(host.config.remotes);
    if (host.session.current() && needsReload) window.location.reload();
  });
  return loader;
}
