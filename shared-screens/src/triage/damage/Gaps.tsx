import type { DamageGap } from '@redoubt/shared-contracts/damage';
import { Button, Callout } from '@redoubt/shared-ui';
import { plural, printable, type Read } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';

const MAX_SHOWN = 3;

function hostsByReason(gaps: DamageGap[]): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const { hostname, reasons } of gaps) {
    const reason = reasons.join(' ');
    hosts.set(reason, [...(hosts.get(reason) ?? []), hostname]);
  }
  return hosts;
}

/** Says that the list is incomplete, or that this could not be checked. It renders nothing otherwise. */
export function Gaps({
  source: { data = [], error, refetch },
}: {
  source: Read<DamageGap[]>;
}): ReactNode {
  if (error) {
    return (
      <Callout intent="warning" actions={<Button onClick={() => void refetch()}>Retry</Button>}>
        Whether this list is complete could not be checked.
      </Callout>
    );
  }
  if (data.length === 0) return null;
  return (
    <Callout intent="warning" title="This list is incomplete.">
      Compare {data.length === 1 ? 'this host' : 'these hosts'} with a backup.
      {[...hostsByReason(data.slice(0, MAX_SHOWN))].map(([reason, hostnames]) => (
        <div key={reason}>
          <strong>{hostnames.map((name) => printable(name)).join(', ')}</strong>:{' '}
          {printable(reason)}
        </div>
      ))}
      {data.length > MAX_SHOWN && (
        <div>The export names {plural(data.length - MAX_SHOWN, 'more host')}.</div>
      )}
    </Callout>
  );
}
