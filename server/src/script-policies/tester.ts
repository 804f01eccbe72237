import { posix } from 'node:path';
import { allows, type Subject } from '@redoubt/detection/allow-list';
import { actionOf, predict, type Start } from '@redoubt/detection/policies';
import {
  NAMES_WRITERS,
  SCRIPT_POLICIES,
  type Policy,
} from '@redoubt/shared-contracts/agent-protocol';
import type {
  ScriptPolicyTest,
  TestDoubt,
  testScriptPolicyBody,
} from '@redoubt/shared-contracts/script-policies';
import type { Launch, ScriptRule } from '@redoubt/shared-contracts/script-rules';
import type { z } from 'zod';
import type { Scope } from '../access/scope';
import { isAgent, ofAgent } from '../agents/lock';
import { policiesIn } from '../agents/policy';
import { statusAt } from '../agents/status';
import type { Queries } from '../database/database';
import { findAmong } from '../policies/edits';
import { findHost, type PolicyHost } from '../policies/hosts';
import { inOrder } from '../policies/ordered';
import type { Services } from '../services';

const MAX_RUNS_READ = 10_000;
const USUAL_FOLDERS = ['/usr/local/bin', '/usr/bin', '/bin'];

/** With one of these, not even the line as it is written says what would run. */
const UNDECIDED: TestDoubt[] = [
  'working_folder',
  'search_path',
  'shell_syntax',
  'launcher',
  'interpreter',
];

/** Oldest first. */
async function launchesSeen(tx: Queries, host: PolicyHost): Promise<Launch[]> {
  const runs = await tx
    .selectFrom('script_runs')
    .select('launch')
    .where(ofAgent(host))
    .orderBy('last_seen', 'desc')
    .limit(MAX_RUNS_READ)
    .execute();
  return runs.map(({ launch }) => launch).reverse();
}

/** An entry goes by the program's real path, its hash, its user and its parents, which a typed line leaves out. */
function isAllowListed(
  { allow_list, allow_list_by_parent = [] }: Policy,
  { hostname }: PolicyHost,
  { launch, verdict, isAnyInterpreter }: Start,
  seen: Launch[],
  now: Date,
): 'yes' | 'no' | 'perhaps' {
  const subjectAt = (path: string | undefined): Subject => ({
    variant: 'ransomware',
    hostname,
    process: { ...launch, path, script: verdict.script, attribution: 'certain', parents: [] },
  });
  const known = subjectAt(isAnyInterpreter ? undefined : launch.path);
  if (allow_list.some((entry) => allows(entry, known, now.getTime()))) return 'yes';

  const names = [posix.basename(launch.path ?? ''), ...verdict.interpreter.executable_names];
  const paths = new Set([
    launch.path,
    ...USUAL_FOLDERS.flatMap((folder) => names.map((name) => `${folder}/${name}`)),
    ...seen.map(({ path }) => path),
  ]);
  const entries = [...allow_list, ...allow_list_by_parent];
  const mayMatch = entries.some(({ id, variant, hostname, script, expires_at, path }) => {
    const anyProgram = !path || (isAnyInterpreter && script);
    const entry = { id, variant, hostname, script, expires_at, path: anyProgram ? '/*' : path };
    return [...paths].some((each) => allows(entry, subjectAt(each), now.getTime()));
  });
  return mayMatch ? 'perhaps' : 'no';
}

async function followsPolicy(
  tx: Queries,
  host: PolicyHost,
  { version }: Policy,
  now: Date,
): Promise<boolean> {
  const { status } = await tx
    .selectFrom('agents')
    .select(statusAt(now).as('status'))
    .where(isAgent(host))
    .executeTakeFirstOrThrow();
  return status === 'online' && host.policy_version === version;
}

function whyOnlyAlerts(host: PolicyHost, policy: Policy): ScriptPolicyTest['softened_by'] {
  if (!host.capabilities.includes(SCRIPT_POLICIES)) return 'monitor_only';
  return policy.alert_only_mode ? 'alert_only_mode' : null;
}

/** Which rule would decide a command line on a host, and what would come of it. */
export function testCommand(
  { database, now }: Services,
  { organization: { entity_id: id } }: Scope,
  { agent_id, ...launch }: z.output<typeof testScriptPolicyBody>,
): Promise<ScriptPolicyTest> {
  return database.scoped([id], async (tx) => {
    const host = await findHost(tx, id, agent_id);
    const { policy, groups } = (await policiesIn(tx, id, now()))(host);
    const hasAgent = host.source === 'agent';
    const seen = await launchesSeen(tx, host);
    const { starts, doubts, possible } = predict({
      rules: policy,
      launch,
      hasAgent,
      isWindows: /^win/i.test(host.platform),
      targets: new Map(
        seen.flatMap((run) => (run.script ? [[run.script, run.script_target ?? null]] : [])),
      ),
    });

    const judged = starts.map((start) => {
      const action = actionOf(start.verdict.rule);
      const listed = action === 'allow' ? 'no' : isAllowListed(policy, host, start, seen, now());
      return { ...start, action, listed };
    });
    const decisive = judged.find((each) => each.action !== 'allow' && each.listed !== 'yes');
    const { action = 'allow', verdict, isAnyInterpreter } = decisive ?? judged[0] ?? {};
    let softened_by: ScriptPolicyTest['softened_by'] = null;
    if (action !== 'allow' && !decisive) softened_by = 'allow_list';
    else if (action === 'block') softened_by = whyOnlyAlerts(host, policy);
    const outcome = softened_by === 'allow_list' ? 'allow' : softened_by ? 'alert' : action;

    if (decisive?.listed === 'perhaps') doubts.push('allow_list');
    if (outcome === 'block' && !host.capabilities.includes(NAMES_WRITERS))
      doubts.push('process_owner');
    if (host.revoked_at || (hasAgent && !(await followsPolicy(tx, host, policy, now()))))
      doubts.push('policy_not_applied');

    const stored = await inOrder(tx, 'script_policies', id);
    const present = (rule: ScriptRule): ScriptPolicyTest['possible_rules'][number] => ({
      ...findAmong(stored, rule.id, 'rule'),
      entity_id: rule.id,
    });
    const interpreter = isAnyInterpreter ? undefined : verdict?.interpreter;
    return {
      hostgroups: groups.map(({ id: entity_id, name }) => ({ entity_id, name })),
      interpreter: interpreter ? { entity_id: interpreter.id, name: interpreter.name } : null,
      script: verdict?.script ?? null,
      rule: verdict?.rule ? present(verdict.rule) : null,
      outcome: doubts.some((doubt) => UNDECIDED.includes(doubt)) ? 'unknown' : outcome,
      softened_by,
      cannot_tell: doubts,
      possible_rules: possible.map(present),
    };
  });
}
