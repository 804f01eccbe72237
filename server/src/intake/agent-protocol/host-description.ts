import type { EnrollBody, HostFacts } from '@redoubt/shared-contracts/agent-protocol';
import { cut, json } from '../../core/database/text';

const MAX_LENGTH = 255;

export function hostnameOf({ hostname }: HostFacts): string {
  return cut(hostname, MAX_LENGTH);
}

export function hostFacts(host: HostFacts): HostFacts {
  return {
    hostname: hostnameOf(host),
    platform: cut(host.platform, MAX_LENGTH),
    system: cut(host.system, MAX_LENGTH),
    architecture: cut(host.architecture, MAX_LENGTH),
  };
}

/** The columns for what an agent says of itself, at enrolment and in every poll. */
export function hostColumns({
  host,
  version,
  capabilities,
}: Omit<EnrollBody, 'install_id'>): HostFacts & { version: string; capabilities: string } {
  return Object.assign(hostFacts(host), {
    version: cut(version, MAX_LENGTH),
    capabilities: json(capabilities, MAX_LENGTH),
  });
}
