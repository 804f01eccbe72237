import { CodeRegular } from '@fluentui/react-icons/svg/code';
import { WarningRegular } from '@fluentui/react-icons/svg/warning';
import type { ScriptPolicy } from '@redoubt/shared-contracts/script-policies';
import { AppLink, Callout, Clipped, EmptyState, Muted, useOrganization } from '@redoubt/shared-ui';
import { MenuItem, PathText, Status, useRead, type Column } from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { useCollection } from '../editing/collections';
import { OrderedList } from '../editing/OrderedList';
import { RowName } from '../editing/sharing';
import { RuleDialog } from './RuleDialog';
import { Action, ANY, BLOCK_TIME, ruleInWords } from './wording';

const nameOr = (name: string | null, any: string): ReactNode =>
  name ? <Clipped title={name}>{name}</Clipped> : <Muted as={Clipped}>{any}</Muted>;

function stateOf({ enabled, hidden_by }: ScriptPolicy): ReactNode {
  if (!enabled) return <Muted>Off</Muted>;
  if (!hidden_by) return 'On';
  return (
    <Status
      tone="warning"
      icon={<WarningRegular />}
      title={`${hidden_by.name} comes first, and matches all that this rule does.`}
    >
      Hidden by {hidden_by.name}
    </Status>
  );
}

const COLUMNS: Column<ScriptPolicy>[] = [
  { id: 'priority', header: 'Order', width: 64, optional: 4, cell: ({ priority }) => priority },
  {
    id: 'name',
    header: 'Name',
    width: 190,
    grow: true,
    cell: (row) => <RowName {...row} />,
  },
  { id: 'action', header: 'Action', width: 84, cell: ({ action }) => <Action action={action} /> },
  {
    id: 'hosts',
    header: 'Hosts',
    width: 110,
    grow: true,
    optional: 2,
    cell: (rule) => nameOr(rule.hostgroup_name, ANY.host),
  },
  {
    id: 'interpreter',
    header: 'Interpreter',
    width: 110,
    grow: true,
    optional: 3,
    cell: (rule) => nameOr(rule.exec_script_name, ANY.interpreter),
  },
  {
    id: 'script',
    header: 'Script path',
    width: 180,
    grow: true,
    optional: 1,
    cell: ({ script_pattern }) =>
      script_pattern ? <PathText path={script_pattern} /> : nameOr(null, ANY.script),
  },
  { id: 'state', header: 'State', width: 130, grow: true, cell: stateOf },
];

const empty = (
  <EmptyState icon={<CodeRegular />} title="No rules yet">
    A rule allows, reports or blocks scripts by host group, interpreter and path. Without one, every
    script runs.
  </EmptyState>
);

export function Rules(): ReactElement {
  const { name, organization_type } = useOrganization();
  const rules = useCollection('/script_policy');
  const effective = useRead({ path: '/settings', query: {} }, ['policy', 'agent']);
  const mode = effective.data?.settings.find(({ key }) => key === 'alert_only_mode');
  const blocks = rules.data?.some(({ enabled, action }) => enabled && action === 'block');

  return (
    <OrderedList
      path="/script_policy"
      label="Rules"
      columns={COLUMNS}
      searchIn={(rule) => Object.values(ruleInWords(rule))}
      empty={empty}
      addLabel="New rule"
      Editor={RuleDialog}
      consequence={({ shared }) =>
        `On the hosts of ${name}${shared ? ' and of all its customers' : ''}, the rules after it will decide what it decides now.`
      }
      more={({ enabled }, update) => (
        <MenuItem onClick={() => update({ enabled: !enabled })}>
          {enabled ? 'Turn off' : 'Turn on'}
        </MenuItem>
      )}
    >
      <Muted as="p">The first rule that matches decides. {BLOCK_TIME}</Muted>
      {blocks && mode?.value === true && (
        <Callout>
          {name} is in alert-only mode, so a block only alerts, except where a host or its group has
          left that mode.{organization_type === 'mssp' && ' Each customer has a mode of its own.'}{' '}
          <AppLink inline to="/settings-policy">
            See the settings
          </AppLink>
        </Callout>
      )}
    </OrderedList>
  );
}
