/** The file that `redoubt apply` reads and `redoubt export` writes. Fields may be added to a version, and none may change. */
import { z } from 'zod';
import { allowBody } from './allow-list';
import { entityId } from './envelope';
import { email, name, optionalName } from './fields';
import { membership } from './host-groups';
import { CHANNEL_LIMITS, POLICY_LIMITS } from './limits';
import { channelBody, channelKind, escalationStep } from './notifications';
import { createOrganizationBody, role } from './organizations';
import { createScriptPolicyBody } from './script-policies';
import { hostSettings, settingName, settingsBody } from './settings';

export const CONFIGURATION_VERSION = 1;

/** Needed only to rename something, or where two things have one name. */
const id = entityId.optional();

const VARIABLE = 'Name the environment variable that holds this secret: { env: NAME }';
const secretReference = z.strictObject(
  { env: z.string({ error: VARIABLE }).regex(/^[A-Za-z_]\w*$/, VARIABLE) },
  { error: ({ code }) => (code === 'invalid_type' ? VARIABLE : undefined) },
);
export type SecretReference = z.infer<typeof secretReference>;

const declaredSettings = settingsBody.shape.settings.unwrap();
export type DeclaredSettings = z.infer<typeof declaredSettings>;

const groupSettings = declaredSettings.pick(
  Object.fromEntries(hostSettings.keyof().options.map((key) => [key, true])) as Record<
    keyof typeof hostSettings.shape,
    true
  >,
);

const person = z.strictObject({
  email,
  role,
  /** For the invitation. Afterwards the names are the account's own. */
  first_name: optionalName.optional(),
  last_name: optionalName.optional(),
  /** The customers to which a provider's analyst or viewer is limited. */
  customers: z
    .union([z.literal('all'), z.array(name)], { error: "Give a list of customers' names, or all" })
    .optional(),
});
export type DeclaredPerson = z.infer<typeof person>;

const group = z.strictObject({
  name,
  shared: z.boolean().default(false),
  /** Enrolled hosts, by name or id. The other three make a rule. */
  hosts: z.array(z.string().trim().min(1).max(255)).max(POLICY_LIMITS.listed).optional(),
  ...membership.pick({ hostnames: true, systems: true, tags: true }).partial().shape,
  settings: groupSettings.optional(),
});
export type DeclaredGroup = z.infer<typeof group>;

const rule = z.strictObject({
  ...createScriptPolicyBody.pick({ name: true, action: true, script_pattern: true }).shape,
  enabled: z.boolean().default(true),
  shared: z.boolean().default(false),
  host_group: name.nullish(),
  /** In place of that, one which the customer's provider shares. */
  provider_host_group: name.nullish(),
  interpreter: name.nullish(),
});
export type DeclaredRule = z.infer<typeof rule>;

const allowEntry = z.strictObject({
  id,
  ...allowBody.omit({ entity_id: true, revision: true, parentId: true, closes: true }).shape,
  further_hashes: z.array(z.string().max(200)).optional(),
});
export type DeclaredEntry = z.infer<typeof allowEntry>;

/** What a channel is told of, and how often. */
export const channelOptions = channelBody.omit({
  entity_id: true,
  revision: true,
  label: true,
  kind: true,
  url: true,
  renew_secret: true,
  routing_key: true,
  headers: true,
  escalation: true,
});

const step = z.strictObject({
  after_minutes: escalationStep.shape.after_minutes,
  /** Its name or, where two have that name, its id. */
  channel: name,
});

const channel = z.strictObject({
  id,
  name,
  kind: channelKind,
  ...channelOptions.shape,
  escalation: z.array(step).max(CHANNEL_LIMITS.escalationSteps).optional(),
  url: secretReference.optional(),
  signing_secret: secretReference.optional(),
  routing_key: secretReference.optional(),
  /** All of a webhook's, by name. */
  headers: z
    .record(z.string(), secretReference, {
      error: 'Give each header by its name: { Authorization: { env: NAME } }. For none, write {}',
    })
    .optional(),
});
export type DeclaredChannel = z.infer<typeof channel>;

const { first_name, last_name, contact_phone, variants } = createOrganizationBody.shape;

const organization = z.strictObject({
  name: name.optional(),
  contact: z
    .strictObject({
      first_name,
      last_name,
      email: createOrganizationBody.shape.email,
      phone: contact_phone,
    })
    .optional(),
  variants,
  people: z.array(person).optional(),
  settings: declaredSettings.optional(),
  host_groups: z.array(group).max(POLICY_LIMITS.groups).optional(),
  rules: z.array(rule).max(POLICY_LIMITS.rules).optional(),
  allow_list: z.array(allowEntry).optional(),
  channels: z.array(channel).optional(),
});
export type DeclaredOrganization = z.infer<typeof organization>;

const customer = z.strictObject({ id, ...organization.shape, name });
export type DeclaredCustomer = z.infer<typeof customer>;

export const configuration = z.strictObject({
  version: z.literal(CONFIGURATION_VERSION, {
    error: ({ input }) =>
      typeof input !== 'number'
        ? `Give the version as the number ${CONFIGURATION_VERSION}`
        : `This server reads version ${CONFIGURATION_VERSION} of the format`,
  }),
  /** The key's own. Its name is checked, and never changed. */
  organization: organization.optional(),
  customer_defaults: z
    .strictObject({
      settings: declaredSettings.optional(),
      locked: z.array(settingName).optional(),
    })
    .optional(),
  customers: z.array(customer).optional(),
});
export type Configuration = z.infer<typeof configuration>;

/** Any object, so that the answer can list all of a file's mistakes and not only the first. */
export const configurationDocument = z
  .record(z.string(), z.unknown())
  .describe('A configuration file, as JSON');
export type ConfigurationDocument = z.infer<typeof configurationDocument>;

export const planBody = z.object({
  configuration: configurationDocument,
  secrets: z
    .record(z.string(), z.string().max(10_000))
    .default({})
    .describe('The value of each environment variable that the file names'),
  prune: z.boolean().default(false).describe('Remove what a section of the file leaves out'),
  prune_customers: z.boolean().default(false).describe('Delete the customers that it leaves out'),
});
export type PlanBody = z.input<typeof planBody>;

export const applyBody = planBody.extend({
  plan_id: z.string().max(200).describe('From the plan. If that is outdated, the answer is 409'),
});

const plannedChange = z.object({
  action: z.enum(['add', 'change', 'remove']),
  /** Its name. */
  organization: z.string(),
  kind: z.enum([
    'organization',
    'customer',
    'customer_defaults',
    'person',
    'settings',
    'host_group',
    'rule',
    'allow_entry',
    'channel',
  ]),
  name: z.string(),
  /** Null is no value of its own. A secret shows as the name of its variable. */
  fields: z.array(z.object({ field: z.string(), before: z.unknown(), after: z.unknown() })),
  notes: z.array(z.string()),
});
export type ConfigurationChange = z.infer<typeof plannedChange>;

const problem = z.object({
  /** The keys and positions that lead to it in the file. */
  path: z.array(z.union([z.string(), z.int()])),
  message: z.string(),
});
export type ConfigurationProblem = z.infer<typeof problem>;

export const configurationPlan = z.object({
  /** Null if there are problems. */
  plan_id: z.string().nullable(),
  problems: z.array(problem),
  changes: z.array(plannedChange),
  /** What pruning would remove too. */
  kept: z.array(plannedChange),
  /** More than one only for a large plan on the embedded database. */
  transactions: z.int(),
});
export type ConfigurationPlan = z.infer<typeof configurationPlan>;

export const appliedConfiguration = z.object({ changes: z.int() });
