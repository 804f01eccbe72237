import { z } from 'zod';
import { entityId, timestamp } from './envelope';
import { name } from './fields';
import { edit, orderedEntity, priority, shared } from './host-groups';
import { launch } from './script-rules';

export const scriptAction = z.enum(['allow', 'alert', 'block'], {
  error: 'Choose allow, alert or block',
});
export type ScriptAction = z.infer<typeof scriptAction>;

const named = z.object({ entity_id: entityId, name: z.string() });

export const scriptPolicy = orderedEntity.extend({
  action: scriptAction,
  enabled: z.boolean(),
  /** Null for every host. */
  hostgroup_id: entityId.nullable(),
  hostgroup_name: z.string().nullable(),
  /** Null for any interpreter. */
  exec_script_id: entityId.nullable(),
  exec_script_name: z.string().nullable(),
  /** Null for every run, also one without a script. */
  script_pattern: z.string().nullable(),
  /** An earlier rule that matches all that this one does. */
  hidden_by: named.nullable(),
});
export type ScriptPolicy = z.infer<typeof scriptPolicy>;

export const createScriptPolicyBody = z.object({
  name,
  action: scriptAction,
  enabled: z.boolean().optional(),
  hostgroup_id: entityId.nullish(),
  exec_script_id: entityId.nullish(),
  script_pattern: z.string().max(1024).nullish().describe('A path, in which * is any text'),
  priority,
  shared,
});
export const updateScriptPolicyBody = createScriptPolicyBody.partial().extend(edit.shape);

/** A rule as it would be saved: a new one, or with `entity_id` a change to one. */
export const previewScriptPolicyBody = updateScriptPolicyBody.partial();

export const scriptPolicyPreview = z.object({
  /** How many recent runs the rule would decide, and on how many hosts. */
  runs: z.number(),
  hosts: z.int(),
  /** How many more it matches, which an earlier rule decides. */
  decided_earlier: z.number(),
  /** How many more it might match, whose script's path was not recorded. */
  unknown_runs: z.number(),
  /** Of the hosts that it is for, how many have an agent that misses scripts which end quickly. */
  sampled_hosts: z.int(),
  /** There was more activity than a preview reads. It has read the latest. */
  partial: z.boolean(),
  hidden_by: named.nullable(),
  /** The latest. */
  examples: z.array(
    z.object({
      hostname: z.string(),
      /** The host's name as given in the console. */
      agent_name: z.string().nullable(),
      /** For a customer's host, in the preview of a shared rule. */
      organization_name: z.string().optional(),
      interpreter: z.string(),
      script: z.string().nullable(),
      runs: z.number(),
      last_seen: timestamp,
    }),
  ),
});
export type ScriptPolicyPreview = z.infer<typeof scriptPolicyPreview>;

export const testScriptPolicyBody = launch.omit({ script: true, script_target: true }).extend({
  agent_id: entityId,
  command_line: z.string().trim().min(1).max(8192),
});

/** What a host would know and the server does not. */
export const testCaveat = z.enum([
  'working_folder',
  'search_path',
  'shell_syntax',
  'launcher',
  'interpreter',
  'program',
  'link',
  'allow_list',
  'process_owner',
  'policy_not_applied',
]);
export type TestCaveat = z.infer<typeof testCaveat>;

const namedRule = named.extend({ action: scriptAction, priority: z.int(), shared: z.boolean() });

export const scriptPolicyTest = z.object({
  hostgroups: z.array(named),
  /** Null if the program is none in the catalogue, or is a script that names its own. */
  interpreter: named.nullable(),
  script: z.string().nullable(),
  rule: namedRule.nullable(),
  /** What would happen on the host. `unknown` where the line does not say what would run. */
  outcome: z.enum([...scriptAction.options, 'unknown']),
  /** Why the host might do otherwise. Only when it is empty is the outcome certain. */
  cannot_tell: z.array(testCaveat),
  /** The rules that might then decide. */
  possible_rules: z.array(namedRule),
  /** Why the outcome is milder than the rule's action. */
  softened_by: z.enum(['allow_list', 'monitor_only', 'alert_only_mode']).nullable(),
});
export type ScriptPolicyTest = z.infer<typeof scriptPolicyTest>;

/** @deprecated Use `testCaveat`. */
export const testDoubt: typeof testCaveat = testCaveat;

/** @deprecated Use `TestCaveat`. */
export type TestDoubt = TestCaveat;
