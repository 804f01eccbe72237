import type { ScriptPolicyTest, TestCaveat } from '@redoubt/shared-contracts/script-policies';
import { AppLink, Stack } from '@redoubt/shared-ui';
import { Facts, PathText } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Action, ACTIONS } from './wording';

const OUTCOMES = {
  allow: 'would run',
  alert: 'would run, and raise an alert',
  block: 'would be ended, and raise an alert',
};

const DOWNGRADE_REASONS = {
  allow_list: 'it is on the allow-list',
  monitor_only: 'no agent on this host can end a script',
  alert_only_mode: 'the host is in alert-only mode',
};

const CAVEATS: Record<TestCaveat, string> = {
  working_folder: 'The path is relative. Give the working folder, or the whole path.',
  search_path: "The script is looked up in the user's PATH. Give its whole path.",
  shell_syntax:
    'Part of the line is worked out only as it runs. Write out variables and wildcards, and ask about one command at a time.',
  launcher: 'This program may start a script in its turn. Ask about that command by itself.',
  interpreter:
    "It depends on the interpreter, which a script's first line, or the link sh, decides on the host. Name it, as in bash /tmp/job.sh.",
  program: 'Only the host can see whether this program is a script, or a renamed interpreter.',
  link: 'The host has not reported this script yet. If its path is a link, the rules also match where that leads.',
  allow_list:
    "An allow-list entry may cover it, by the interpreter's path or hash, the user or the arguments.",
  process_owner: "This agent is not root, and may be unable to end another user's script.",
  policy_not_applied: 'The agent is not online, or has not applied the present policy.',
};

function sentenceOf({ rule, outcome, softened_by, cannot_tell }: ScriptPolicyTest): string {
  if (outcome === 'unknown') return 'Cannot tell.';
  if (!rule && cannot_tell.length > 0) return 'Cannot tell, though no rule matches it as written.';
  const subject = cannot_tell.length > 0 ? 'Cannot tell for certain. As written, it' : 'It';
  const reason = softened_by ? `, as ${DOWNGRADE_REASONS[softened_by]}` : '';
  return `${subject} ${OUTCOMES[outcome]}${rule ? reason : ': no rule matches'}.`;
}

interface TestAnswerProps {
  test: ScriptPolicyTest;
  agentId: string;
}

export function TestAnswer({ test, agentId }: TestAnswerProps): ReactElement {
  const { interpreter, script, hostgroups, cannot_tell, possible_rules } = test;
  const rule = test.outcome === 'unknown' ? null : test.rule;
  const others = [...(rule || !test.rule ? [] : [test.rule]), ...possible_rules];
  return (
    <Stack $gap="small">
      <strong>{sentenceOf(test)}</strong>
      {cannot_tell.map((caveat) => (
        <span key={caveat}>{CAVEATS[caveat]}</span>
      ))}
      <Facts
        facts={{
          Rule: rule && `${rule.priority}. ${rule.name}${rule.shared ? ' (shared)' : ''}`,
          Action: rule && <Action action={rule.action} />,
          'May apply': others
            .map(({ priority, name, action }) => `${priority}. ${name} (${ACTIONS[action].label})`)
            .join(', '),
          Interpreter: interpreter?.name,
          Script: script && <PathText path={script} />,
          'Host groups': hostgroups.map(({ name }) => name).join(', ') || 'None',
        }}
      />
      <span>
        <AppLink to={`/settings-policy?agent_id=${agentId}`}>This host&apos;s settings</AppLink>
      </span>
    </Stack>
  );
}
