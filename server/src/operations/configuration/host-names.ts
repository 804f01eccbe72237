import { badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { PolicyHost } from '../../policy/editing/hosts';
import { indexBy, nameKey } from './names';
import { readHosts } from './state';

/** A file lists a host by the name that it reports, or by its id where two report the same. */
export interface HostNames {
  /** Leaves out those that were removed. */
  of: (ids: string[]) => string[];
  idOf: (name: string, field: string) => string;
}

function hostNames(hosts: PolicyHost[]): HostNames {
  const byId = new Map(hosts.map((host) => [host.id, host]));
  const byName = indexBy(hosts, ({ hostname }) => nameKey(hostname));
  const named = (name: string): PolicyHost[] => byName.get(nameKey(name)) ?? [];
  return {
    of: (ids) =>
      ids.flatMap((id) => {
        const hostname = byId.get(id)?.hostname;
        if (hostname === undefined) return [];
        return named(hostname).length > 1 ? id : hostname;
      }),
    idOf(name, field) {
      if (byId.has(name)) return name;
      const [host, another] = named(name);
      if (another)
        throw badField(field, `More than one host reports the name "${name}". Give its id.`);
      if (host) return host.id;
      throw badField(
        field,
        `No enrolled host reports the name "${name}". For hosts that enrol later, use hostnames or tags.`,
      );
    },
  };
}

export const NO_HOSTS = hostNames([]);

export async function readHostNames(
  services: Services,
  organizationId: string,
): Promise<HostNames> {
  return hostNames(await readHosts(services, organizationId));
}
