import { AlertRegular } from '@fluentui/react-icons/svg/alert';
import { CheckmarkCircleRegular } from '@fluentui/react-icons/svg/checkmark-circle';
import { ProhibitedRegular } from '@fluentui/react-icons/svg/prohibited';
import type { ScriptAction, ScriptPolicy } from '@redoubt/shared-contracts/script-policies';
import { Status, type Tone } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

/** As docs/agent-figures.md measures it. */
export const BLOCK_TIME =
  'On Linux a block ends a script about 15 ms after it starts, or about 65 ms where the agent is not root. On Windows it takes longer. Its first commands may have run by then.';

export const ACTIONS: Record<
  ScriptAction,
  { label: string; description: string; tone: Tone; icon: ReactElement }
> = {
  allow: {
    label: 'Allow',
    description: 'The script runs, whatever later rules say.',
    tone: 'good',
    icon: <CheckmarkCircleRegular />,
  },
  alert: {
    label: 'Alert',
    description: 'The script runs, and raises an alert.',
    tone: 'caution',
    icon: <AlertRegular />,
  },
  block: {
    label: 'Block',
    description: 'The script is ended, and raises an alert. In alert-only mode it only alerts.',
    tone: 'threat',
    icon: <ProhibitedRegular />,
  },
};

export function Action({ action }: { action: ScriptAction }): ReactElement {
  const { tone, icon, label } = ACTIONS[action];
  return (
    <Status tone={tone} icon={icon}>
      {label}
    </Status>
  );
}

export const ANY = { host: 'Every host', interpreter: 'Any interpreter', script: 'Every run' };

export function ruleInWords(rule: ScriptPolicy): Record<string, string> {
  return {
    Name: rule.name,
    Action: ACTIONS[rule.action].label,
    Hosts: rule.hostgroup_name ?? ANY.host,
    Interpreter: rule.exec_script_name ?? ANY.interpreter,
    Script: rule.script_pattern ?? ANY.script,
    State: rule.enabled ? 'On' : 'Off',
    Shared: rule.shared ? 'Yes' : 'No',
  };
}
