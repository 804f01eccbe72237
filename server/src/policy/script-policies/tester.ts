import { posix } from 'node:path';
import { AllowList, compileRule, type Subject } from '@redoubt/detection/allow-list';
import { actionOf, predict, type Start } from '@redoubt/detection/policies';
import { namesWriters, SCRIPT_POLICIES } from '@redoubt/shared-contracts/agent-protocol';
import type {
  ScriptPolicyTest,
  TestCaveat,
  testScriptPolicyBody,
} from '@redoubt/shared-contracts/script-policies';
import type { Launch, ScriptRule } from '@redoubt/shared-contracts/script-rules';
import { isWindowsAgent } from '@redoubt/shared-contracts/windows';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { isAgent, ofAgent } from '../../core/hosts/keys';
import { statusAt } from '../../core/hosts/status';
import type { Services } from '../../core/services';
import type { Scope } from '../../identity/access/scope';
import { compiledList, type CompiledList } from '../allow-rules/compiled';
import { findAmong } from '../editing/edits';
import { findHost, type PolicyHost } from '../editing/hosts';
import { withInherited } from '../editing/ordered';
import { policiesIn, type HostPolicy } from '../effective/host-policy';
import { hasApplied, offerFor } from '../effective/offer';

const MAX_RUNS_READ = 10_000;
const USUAL_FOLDERS = ['/usr/local/bin', '/usr/bin', '/bin'];

const ANY_PATH = compileRule({ id: '', path: '/*' }).path;

/** With one of these, not even the line as it is written says what would run. */
const UNDECIDED: TestCaveat[] = [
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

type Listed = 'yes' | 'no' | 'perhaps';

/** An entry goes by the program's real path, its hash, its user and its parents, which a typed line leaves out. */
function isAllowListed(
  lists: CompiledList[],
  { hostname }: PolicyHost,
  { launch, verdict, isAnyInterpreter }: Start,
  seen: Launch[],
  now: Date,
): Listed {
  const subjectAt = (path: string | undefined): Subject => ({
    variant: 'ransomware',
    hostname,
    process: { ...launch, path, script: verdict.script, attribution: 'certain', parents: [] },
  });
  const known = subjectAt(isAnyInterpreter ? undefined : launch.path);
  if (lists.some((list) => list.find(known, now.getTime()))) return 'yes';

  const names = [posix.basename(launch.path ?? ''), ...verdict.interpreter.executable_names];
  const paths = new Set([
    launch.path,
    ...USUAL_FOLDERS.flatMap((folder) => names.map((name) => `${folder}/${name}`)),
    ...seen.map(({ path }) => path),
  ]);
  const loosened = new AllowList(
    lists
      .flatMap(({ rules }) => rules)
      .map(({ id, variant, hostname, script, expiresAt, path }) => {
        const anyProgram = !path || (isAnyInterpreter && script);
        return { id, variant, hostname, script, expiresAt, path: anyProgram ? ANY_PATH : path };
      }),
  );
  const mayMatch = [...paths].some((each) => loosened.find(subjectAt(each), now.getTime()));
  return mayMatch ? 'perhaps' : 'no';
}

async function followsPolicy(
  tx: Queries,
  host: PolicyHost,
  hostPolicy: HostPolicy,
  now: Date,
): Promise<boolean> {
  const { status } = await tx
    .selectFrom('agents')
    .select(statusAt(now).as('status'))
    .where(isAgent(host))
    .executeTakeFirstOrThrow();
  return status === 'online' && hasApplied(host, offerFor(hostPolicy, host.capabilities));
}

function whyOnlyAlerts(
  host: PolicyHost,
  policy: HostPolicy['policy'],
): ScriptPolicyTest['softened_by'] {
  if (!host.capabilities.includes(SCRIPT_POLICIES)) return 'monitor_only';
  return policy.alert_only_mode ? 'alert_only_mode' : null;
}

/** Which rule would decide a command line on a host, and what would come of it. */
export async function testCommand(
  services: Services,
  { organization: { entity_id: id } }: Scope,
  { agent_id, ...launch }: z.output<typeof testScriptPolicyBody>,
): Promise<ScriptPolicyTest> {
  const { database, now } = services;
  const { host, hostPolicy, seen, isApplied, stored } = await database.scoped([id], async (tx) => {
    const host = await findHost(tx, id, agent_id);
    const hostPolicy = (await policiesIn(tx, id, now()))(host);
    return {
      host,
      hostPolicy,
      seen: await launchesSeen(tx, host),
      isApplied: await followsPolicy(tx, host, hostPolicy, now()),
      stored: await withInherited(tx, 'script_policies', id),
    };
  });
  const { policy, groups, allowLists } = hostPolicy;
  const lists = await Promise.all(allowLists.map((outline) => compiledList(services, id, outline)));
  const hasAgent = host.source === 'agent';
  const { starts, doubts, possible } = predict({
    rules: policy,
    launch,
    hasAgent,
    isWindows: /^win/i.test(host.platform),
    targets: new Map(
      seen.flatMap((run) => (run.script ? [[run.script, run.script_target ?? null]] : [])),
    ),
  });

  const judged: (Start & { action: ReturnType<typeof actionOf>; listed: Listed })[] = [];
  for await (const start of services.load.slices.each(id, starts)) {
    const action = actionOf(start.verdict.rule);
    const listed = action === 'allow' ? 'no' : isAllowListed(lists, host, start, seen, now());
    judged.push({ ...start, action, listed });
  }
  const decisive = judged.find((each) => each.action !== 'allow' && each.listed !== 'yes');
  const { action = 'allow', verdict, isAnyInterpreter } = decisive ?? judged[0] ?? {};
  let softened_by: ScriptPolicyTest['softened_by'] = null;
  if (action !== 'allow' && !decisive) softened_by = 'allow_list';
  else if (action === 'block') softened_by = whyOnlyAlerts(host, policy);
  const outcome = softened_by === 'allow_list' ? 'allow' : softened_by ? 'alert' : action;

  if (decisive?.listed === 'perhaps') doubts.push('allow_list');
  // On Windows the agent is a service, and may end any user's script with or without ETW.
  if (outcome === 'block' && !namesWriters(host.capabilities) && !isWindowsAgent(host))
    doubts.push('process_owner');
  if (host.revoked_at || (hasAgent && !isApplied)) doubts.push('policy_not_applied');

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
}
