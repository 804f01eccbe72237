/** Commands are a closed, typed list. None of them carries code or a command line. */
import { z } from 'zod';
import { pastedEntry, policySettings, type SettingKey } from './agent-settings';
import { upgradeOrder } from './agent-upgrade';
import { entityId, flag, pagingQuery, repeated, scopeQuery, timestamp } from './envelope';
import { expectedRevision } from './fields';
import { attribution, FINDING_LIMITS, remoteClient, variant } from './findings';
import { COMMAND_LIMITS, RESTORE_LIMITS } from './limits';

export const processCommandType = z.enum(['suspend', 'resume', 'kill']);
export type ProcessCommandType = z.infer<typeof processCommandType>;

export const commandType = z.enum([
  'alert_only_mode',
  'setting',
  ...processCommandType.options,
  'collect_diagnostics',
  'run_drill',
  'restart',
  'isolate',
  'release',
  'resume_client',
  'block_address',
  'unblock_address',
  'restore_files',
  'upgrade',
]);
export type CommandType = z.infer<typeof commandType>;

/** The first three are open. Every command ends in one of the other four. */
export const commandState = z.enum([
  'pending',
  'delivered',
  'running',
  'done',
  'failed',
  'cancelled',
  'expired',
]);
export type CommandState = z.infer<typeof commandState>;

export const processTarget = z.object({
  pid: z.int().min(1),
  /** As the finding gives it. With `pid` it names one process, so a reused id is never hit. */
  start_time: z.string().min(1).max(100),
  /** For people only. */
  name: z.string().max(4096).optional(),
});
export type ProcessTarget = z.infer<typeof processTarget>;

const minutes = z.int().min(1).max(COMMAND_LIMITS.minutes);

export const isolationData = z.object({
  minutes: minutes.default(60).describe('After this long the host releases itself'),
});

export const addressData = z.object({
  address: z.union([z.ipv4(), z.ipv6()], { error: 'Give one IPv4 or IPv6 address' }),
});

export const blockData = addressData.extend({
  minutes: minutes.default(60).describe('After this long the block ends by itself'),
});

/** As `remote_client` gives it. */
export const clientData = addressData.extend({ user: z.string().min(1).max(4096).optional() });

export const drillData = z.object({ kind: variant.default('ransomware') });

const damagedPath = z.string().min(1).max(FINDING_LIMITS.text);

export const restoreData = z.object({
  alert_id: entityId
    .optional()
    .describe('Without it, every alert of the host that hit the folder or the paths'),
  incident_id: entityId
    .optional()
    .describe("In place of an alert: all of this incident's on the host"),
  folder: damagedPath.optional().describe('Only the files in exactly this folder'),
  paths: z
    .array(damagedPath)
    .min(1, 'Name at least one file')
    .max(RESTORE_LIMITS.paths)
    .optional()
    .describe('Only these files, as the list of damage gives them'),
});
export type RestoreData = z.infer<typeof restoreData>;

type TextList = z.ZodArray<z.ZodString>;

const MAX_LIST_ENTRIES = 200;

const OWN_VALUE = "For one agent, null returns it to the organization's value";

function setting<Key extends SettingKey>(
  key: Key,
): z.ZodObject<{
  key: z.ZodLiteral<Key>;
  value: z.ZodNullable<(typeof policySettings.shape)[Key]>;
}> {
  const value = z.nullable(policySettings.shape[key]).describe(OWN_VALUE);
  return z.object({ key: z.literal(key), value });
}

/** For a list, `add` and `remove` can stand in place of `value`. They change the list in force. */
function listSetting<Key extends 'watch_folders' | 'exclusions'>(
  key: Key,
): z.ZodObject<
  { key: z.ZodLiteral<Key>; value: z.ZodOptional<z.ZodNullable<TextList>> } & Record<
    'add' | 'remove',
    z.ZodOptional<TextList>
  >
> {
  const list: TextList = policySettings.shape[key];
  return z
    .object({
      key: z.literal(key),
      value: list.nullish().describe(OWN_VALUE),
      add: z.array(list.element).max(MAX_LIST_ENTRIES).optional(),
      remove: z.array(z.string().trim().overwrite(pastedEntry)).max(MAX_LIST_ENTRIES).optional(),
    })
    .refine(({ value, add, remove }) => (value === undefined) === !!(add ?? remove), {
      path: ['value'],
      error: 'Give either a value, or entries to add or remove',
    });
}

const settingData = z.discriminatedUnion(
  'key',
  [
    setting('alert_only_mode'),
    setting('wiper_alert_only_mode'),
    listSetting('watch_folders'),
    listSetting('exclusions'),
    setting('sensitivity'),
    setting('decoys'),
    setting('keep_copies'),
    setting('copies_budget_mb'),
    setting('copies_max_file_mb'),
    setting('copies_minutes'),
  ],
  { error: `Choose one of ${policySettings.keyof().options.join(', ')}` },
);

const modeData = z.object({
  key: z.enum(['alert_only_mode', 'wiper_alert_only_mode']).optional(),
  value: z.boolean().nullable().describe(OWN_VALUE),
});

const common = {
  expires_in_minutes: minutes.optional().describe('How long it waits for an agent that is away'),
  alert_id: entityId.optional().describe('The alert group that it answers'),
  revision: expectedRevision.describe(
    'Of the setting that it changes, from `GET /settings`. If that has changed since, the answer is 409',
  ),
};

function ofType<Type extends CommandType, Data extends z.ZodType>(
  type: Type,
  data: Data,
  description: string,
): z.ZodObject<{ command_type: z.ZodLiteral<Type>; data: Data } & typeof common> {
  return z
    .object({ command_type: z.literal(type), data, ...common })
    .meta({ title: type, description });
}

const nothing = z.object({}).prefault({});

const FOR_ANY_NUMBER = [
  ofType('alert_only_mode', modeData, 'Turn alert-only mode on or off'),
  ofType('setting', settingData, 'Change one setting of the policy'),
  ofType('collect_diagnostics', nothing, 'Fetch facts about the agent and its host'),
  ofType('run_drill', drillData.prefault({}), 'Imitate an attack on files made for the purpose'),
  ofType('restart', nothing, 'Restart the agent, not the host'),
  ofType('isolate', isolationData.prefault({}), 'Cut the host off from all but the server'),
  ofType('release', nothing, 'End isolation'),
] as const;

export const commandBody = z.discriminatedUnion(
  'command_type',
  [
    ...FOR_ANY_NUMBER,
    ofType('suspend', processTarget, 'Pause a process'),
    ofType('resume', processTarget, 'Let a suspended process go on'),
    ofType('kill', processTarget, 'End a process'),
    ofType(
      'resume_client',
      clientData,
      "Let a file server's stopped client go on, and connect again",
    ),
    ofType('block_address', blockData, 'Drop all that comes from one address, for a time'),
    ofType('unblock_address', addressData, 'End the block of an address'),
    ofType('restore_files', restoreData.prefault({}), 'Put damaged files back from their copies'),
    ofType('upgrade', nothing, 'Replace the agent with the version that this server offers'),
  ],
  { error: `Choose one of ${commandType.options.join(', ')}` },
);
export type CommandBody = z.input<typeof commandBody>;

export const organizationCommandBody = z.discriminatedUnion('command_type', FOR_ANY_NUMBER, {
  error: `Choose one of ${FOR_ANY_NUMBER.map(({ shape }) => shape.command_type.value).join(', ')}`,
});
export type OrganizationCommandBody = z.input<typeof organizationCommandBody>;

export const processCommandsBody = z.object({
  command_type: processCommandType,
  processes: z
    .array(processTarget.extend({ agent_id: entityId, alert_id: common.alert_id }))
    .min(1, 'Name at least one process')
    .max(COMMAND_LIMITS.processes),
  expires_in_minutes: common.expires_in_minutes,
});
export type ProcessCommandsBody = z.input<typeof processCommandsBody>;

/** The fields that the command's type has. */
export const commandData = processTarget.partial().extend({
  key: policySettings.keyof().optional(),
  /** A number is given in digits, as text. */
  value: z.union([z.boolean(), z.string(), z.array(z.string())]).nullish(),
  minutes: z.int().optional(),
  kind: z.string().optional(),
  ...remoteClient.partial().shape,
  ...restoreData.shape,
  /** The attacks that a restore undoes, oldest first. */
  attack_ids: z.array(z.string()).optional(),
  ...upgradeOrder.partial().shape,
});
export type CommandData = z.infer<typeof commandData>;

/** One command to one agent. */
export const command = z.object({
  entity_id: entityId,
  /** Shared by the commands that one call made. */
  batch_id: entityId,
  organization_id: entityId,
  agent_id: entityId,
  hostname: z.string(),
  alert_id: entityId.nullable(),
  command_type: commandType,
  data: commandData,
  /** It went to every agent of the organization. */
  organization_wide: z.boolean(),
  state: commandState,
  /** It can still be cancelled. */
  cancellable: z.boolean(),
  /** What came of it, as a sentence. Null while it is open. */
  result: z.string().nullable(),
  /** What diagnostics gathered. Only `GET /commands/{entity_id}` has it. */
  output: z.record(z.string(), z.unknown()).optional(),
  created_by: z.string(),
  created_at: timestamp,
  expires_at: timestamp,
  delivered_at: timestamp.nullable(),
  ended_at: timestamp.nullable(),
});
export type Command = z.infer<typeof command>;

/** What a command to a whole organization became. `GET /commands?batch_id=` follows it. */
export const commandBatch = z.object({
  batch_id: entityId,
  /** Each agent that is not revoked gets a command of its own. */
  agents: z.int(),
  /** Of those, how many failed at once, as the agent does not offer the command. */
  refused: z.int(),
  /** Of those, how many the agent had already been sent. */
  repeated: z.int(),
});
export type CommandBatch = z.infer<typeof commandBatch>;

export const commandFilters = scopeQuery.extend({
  agent_id: entityId.optional(),
  batch_id: entityId.optional(),
  alert_id: entityId.optional(),
  command_type: repeated(commandType),
  state: repeated(commandState),
});

export const commandsQuery = commandFilters.extend(pagingQuery.shape).extend({
  sort_by: z.enum(['created_at']).default('created_at'),
  sort_desc: flag.default(true),
});

export const commandCounts = z.object({
  total: z.int(),
  by_state: z.record(commandState, z.int()),
});
export type CommandCounts = z.infer<typeof commandCounts>;

/** One command, or all of a batch that can still be cancelled. */
export const cancelBody = z
  .object({ entity_id: entityId.optional(), batch_id: entityId.optional() })
  .refine((body) => !body.entity_id !== !body.batch_id, {
    path: ['entity_id'],
    error: 'Give either this or batch_id',
  });
export type CancelBody = z.input<typeof cancelBody>;

export const alertProcessesQuery = scopeQuery.extend({ alert_id: repeated(entityId) });

/** A process that an alert's findings name, in the form that `POST /command/processes` takes. */
export const alertProcess = z.object({
  alert_id: entityId,
  agent_id: entityId,
  hostname: z.string(),
  pid: z.int(),
  start_time: z.string(),
  name: z.string().optional(),
  /** The name of the script that it runs, if it is an interpreter. */
  script_name: z.string().nullable(),
  /** A `probable` one is a guess, and should be confirmed as one. */
  attribution,
  /** As of the agent's last poll. */
  suspended: z.boolean(),
  /** Its agent is revoked, so a command for it would fail. */
  revoked: z.boolean(),
});
export type AlertProcess = z.infer<typeof alertProcess>;
