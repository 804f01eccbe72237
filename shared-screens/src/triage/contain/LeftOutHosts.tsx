import { Callout } from '@redoubt/shared-ui';
import { printable } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';

interface LeftOutHostsProps {
  title: string;
  hosts: { hostname: string; reason: string }[];
}

/** Every host that a command cannot reach, under its reason. */
export function LeftOutHosts({ title, hosts }: LeftOutHostsProps): ReactNode {
  if (hosts.length === 0) return null;
  return (
    <Callout intent="warning" title={title}>
      {[...new Set(hosts.map(({ reason }) => reason))].map((reason) => {
        const names = hosts
          .filter((host) => host.reason === reason)
          .map(({ hostname }) => hostname);
        return (
          <div key={reason}>
            <strong>{printable(names.join(', '))}</strong>: {printable(reason)}
          </div>
        );
      })}
    </Callout>
  );
}
