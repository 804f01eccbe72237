import type { DiskWritten } from '@redoubt/shared-contracts/telemetry';
import { RULES, SIGNALS } from './catalogue';
import { originOf, type Evidence } from './signal';

/** Virtual machines and installers write to disks too, but leave a disk that can be read. */
export function diskDamage(event: DiskWritten): Evidence {
  const { path, at, before, after } = event;
  const wiped =
    before !== undefined && after !== before && (after === 'blank' || after === 'random');
  return {
    ...originOf(event),
    // Further writes must not take the place of the one that did the harm.
    subject: wiped ? path : `written:${path}`,
    revises: !wiped,
    rule: RULES.disk,
    signals: [wiped ? SIGNALS.diskWiped : SIGNALS.diskWritten],
    detail: path,
    file: {
      path,
      action: wiped && after === 'blank' ? 'zeroed' : 'rewritten',
      at: new Date(at).toISOString(),
    },
  };
}
