import type { AgentVersions, TagCount } from '@redoubt/shared-contracts/agents';
import { PROTECTION_NAMES } from '@redoubt/shared-contracts/protection-names';
import { SOURCE_NAMES } from '@redoubt/shared-contracts/source-names';
import { printable, type FilterOf } from '@redoubt/shared-ui/workbench';
import { AGENT_STATES } from './AgentState';

const CONDITIONS = {
  lost_coverage: 'Coverage lost',
  suspended_processes: 'Suspended processes',
  isolated: 'Isolated',
  cloned: 'Cloned',
  wrong_clock: 'Wrong clock',
  outdated: 'Old agent',
  cannot_stop: 'Cannot stop processes',
  cannot_keep: 'Cannot keep copies',
  failed_drill: 'Failed its last drill',
};

export function agentFilters(
  tags: TagCount[],
  versions: AgentVersions['versions'],
): FilterOf<'/agents'>[] {
  return [
    {
      type: 'select',
      key: 'status',
      label: 'Status',
      options: Object.entries(AGENT_STATES).map(([value, { label }]) => ({ value, label })),
    },
    {
      type: 'select',
      key: 'source',
      label: 'Source',
      options: Object.entries(SOURCE_NAMES).map(([value, label]) => ({ value, label })),
    },
    {
      type: 'select',
      key: 'condition',
      label: 'Condition',
      options: Object.entries(CONDITIONS).map(([value, label]) => ({ value, label })),
    },
    {
      type: 'select',
      key: 'protection',
      label: 'Protection',
      options: Object.entries(PROTECTION_NAMES).map(([value, label]) => ({ value, label })),
    },
    {
      type: 'select',
      key: 'mode',
      label: 'Mode',
      options: [
        { value: 'alert_only', label: 'Set to alert only' },
        { value: 'protect', label: 'Enforcing' },
        { value: 'monitor_only', label: 'No agent' },
      ],
    },
    {
      type: 'select',
      key: 'version',
      label: 'Version',
      options: versions
        .filter(({ version }) => version)
        .map(({ version, outdated }) => ({
          value: version,
          label: printable(outdated ? `${version} (old)` : version),
        })),
    },
    {
      type: 'select',
      key: 'tag',
      label: 'Tag',
      options: tags.map(({ tag }) => ({ value: tag, label: tag })),
    },
  ];
}
