import { POLL_LIMITS } from '@redoubt/shared-contracts/agent-protocol';
import { POLICY_LIMITS } from '@redoubt/shared-contracts/limits';
import type {
  ScriptPolicy,
  ScriptPolicyPreview,
  ScriptPolicyTest,
} from '@redoubt/shared-contracts/script-policies';
import { repeat } from '../measure';
import type { Limit } from '../trial';
import { fillRulesAndSettings, times } from './fill';
import { timedCalls } from './timed';

const RUNS = 10_000;
/** That of every rule's pattern, so that none is ruled out by its first letters. */
const FOLDER = '/srv/'.padEnd(1000, 'x');

export const scriptRules: Limit = async (trial) => {
  const { customer } = trial;
  const { rules, interpreters } = POLICY_LIMITS;
  const call = timedCalls(trial);
  await fillRulesAndSettings(customer);
  const host = await customer.enrol('scripts');
  await repeat(RUNS / POLL_LIMITS.scriptRuns, 1, (batch) => {
    const runs = times(POLL_LIMITS.scriptRuns, (n) => ({
      interpreter_id: 'bash',
      path: '/usr/bin/bash',
      script: `${FOLDER}/${batch}/other-${n}.sh`,
      count: 1,
    }));
    return host.poll({ script_activity: { number: batch + 1, runs } });
  });

  await call<ScriptPolicy[]>(
    'all rules',
    ['GET', '/script_policy?per_page=500'],
    (all) => all.length === rules,
  );
  await call<object[]>(
    'all interpreters',
    ['GET', '/exec_script?per_page=500'],
    (all) => all.length === interpreters,
  );
  await call<ScriptPolicyPreview>(
    `a preview over ${RUNS} runs`,
    ['POST', '/script_policy/preview', { action: 'block', script_pattern: '/srv/*' }],
    ({ runs }) => runs === RUNS,
  );
  await call<ScriptPolicyTest>(
    'the tester',
    [
      'POST',
      '/script_policy/test',
      { agent_id: host.id, command_line: `bash ${FOLDER}/a/job-${rules - 1}-b.sh` },
    ],
    ({ rule }) => rule?.priority === rules,
  );
};
