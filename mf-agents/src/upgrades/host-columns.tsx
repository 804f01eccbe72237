/** The columns that a preview and a rollout have in common. */
import type { RolloutPreview } from '@redoubt/shared-contracts/rollouts';
import { customerColumn, withTooltip, type ListColumn } from '@redoubt/shared-screens/data';
import { AppLink } from '@redoubt/shared-ui';
import { printable } from '@redoubt/shared-ui/workbench';

export type Host = RolloutPreview['hosts'][number];
type HostColumn = Omit<ListColumn<Host>, 'id' | 'sort'> & { id: string; sort?: undefined };

const WRAPPING = { whiteSpace: 'normal', overflowWrap: 'anywhere', paddingBlock: 4 } as const;

/** It wraps, as a fleet's names often differ only at their end. */
export const host: HostColumn = {
  id: 'hostname',
  header: 'Host',
  width: 180,
  tight: { width: 108 },
  cell: (row) => (
    <div style={WRAPPING}>
      <AppLink to={`/agents?org=${row.organization_id}&open=${row.entity_id}`}>
        {printable(row.hostname)}
      </AppLink>
    </div>
  ),
};

export const customer: HostColumn = { ...customerColumn, width: 170, grow: false, optional: 2 };

export const stage: HostColumn = {
  id: 'stage',
  header: 'Stage',
  width: 56,
  optional: 3,
  cell: (row) => row.stage,
};

export const version: HostColumn = {
  id: 'version',
  header: 'From version',
  width: 104,
  optional: 4,
  cell: (row) => withTooltip(printable(row.version)),
};

/** It wraps, as the reason for a failure is what the reader came for. */
export const reason: HostColumn = {
  id: 'reason',
  header: 'Details',
  width: 140,
  grow: true,
  cell: (row) => <div style={WRAPPING}>{printable(row.reason ?? '')}</div>,
};
