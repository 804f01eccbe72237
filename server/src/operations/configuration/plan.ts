/** From a file and what is stored, to the steps that make them agree. Nothing is written here. */
import type {
  Configuration,
  DeclaredCustomer,
  DeclaredOrganization,
  planBody,
} from '@redoubt/shared-contracts/configuration';
import type { z } from 'zod';
import type { Services } from '../../core/services';
import { customerKey } from './declared';
import { nameKey } from './names';
import { planAllowList } from './sections/allow-list';
import { planChannels } from './sections/channels';
import { pairUp } from './sections/compare';
import { planDeletion, planDetails, planNewCustomer } from './sections/customers';
import { planGroups, type GroupsPlan } from './sections/host-groups';
import { planPeople, type NamedCustomer } from './sections/people';
import { Planner, type Planning } from './sections/planner';
import { planRules } from './sections/rules';
import { planCustomerDefaults, planSettings } from './sections/settings';
import type { Snapshot } from './snapshot';
import { NO_CONTENTS } from './state';
import type { Step } from './steps';

export type PlanRequest = z.output<typeof planBody>;

export interface Plan extends Pick<Planning, 'snapshot' | 'problems' | 'kept'> {
  /** In their order. Each list is of one organization. */
  units: Step[][];
}

async function planPolicy(planner: Planner, wanted: DeclaredOrganization): Promise<GroupsPlan> {
  planSettings(planner, wanted.settings);
  const groups = await planGroups(planner, wanted.host_groups);
  if (wanted.rules) planRules(planner, wanted.rules, groups.groups);
  if (wanted.allow_list) planAllowList(planner, wanted.allow_list);
  if (wanted.channels) planChannels(planner, wanted.channels);
  return groups;
}

/** Resolves to the customers that there will be. */
async function planCustomers(
  provider: Planner,
  listed: DeclaredCustomer[],
  prunes: boolean,
  units: Step[][],
): Promise<NamedCustomer[]> {
  const { shared } = provider;
  const { services, snapshot } = shared;
  const { pairs, unlisted } = pairUp(
    provider,
    { key: 'customers', noun: 'customer', keyOfWanted: customerKey, keyOfStored: customerKey },
    listed,
    snapshot.customers,
  );
  const customers: NamedCustomer[] = [];
  for await (const { path, wanted, stored } of services.load.slices.each(snapshot.own.id, pairs)) {
    const planner = new Planner(
      shared,
      wanted.name,
      stored?.id ?? snapshot.own.id,
      stored ?? NO_CONTENTS,
      path,
      true,
    );
    if (stored) planDetails(planner, 'customer', stored, wanted);
    else planNewCustomer(planner, wanted);
    (await planPolicy(planner, wanted)).release();
    if (wanted.people) planPeople(planner, wanted.people, []);
    units.push(planner.steps);
    customers.push({ name: wanted.name, id: stored?.id, reference: planner.organization });
  }
  for (const customer of unlisted) {
    const planner = new Planner(shared, customer.name, customer.id, customer, [], true);
    planDeletion(planner, prunes);
    units.push(planner.steps);
  }
  return [...customers, ...(prunes ? [] : unlisted.map(asStored))];
}

const asStored = ({ id, name }: { id: string; name: string }): NamedCustomer => ({
  id,
  name,
  reference: id,
});

/** A file that was written for another key would otherwise be applied to this one's organization. */
function checkOwner(planner: Planner, file: Configuration): void {
  const { own, isProvider } = planner.shared.snapshot;
  const name = file.organization?.name;
  if (name && nameKey(name) !== nameKey(own.name))
    planner.problem(
      ['organization', 'name'],
      `The API key belongs to ${own.name}. Use a key of ${name}, or correct the name.`,
    );
  for (const key of ['customer_defaults', 'customers'] as const)
    if (file[key] && !isProvider)
      planner.problem([key], `${own.name} is not a provider, and so has no customers.`);
}

export async function planSteps(
  services: Services,
  snapshot: Snapshot,
  file: Configuration,
  { secrets, prune, prune_customers }: PlanRequest,
): Promise<Plan> {
  const { own, isProvider, sharedGroups } = snapshot;
  const providerGroups = sharedGroups.map(({ id, name }) => ({
    name,
    shared: true,
    reference: id,
  }));
  const shared: Planning = {
    services,
    snapshot,
    secrets,
    prune,
    problems: [],
    kept: [],
    releasing: new Map(),
    providerGroups,
  };
  const units: Step[][] = [];
  const plan = { snapshot, units, problems: shared.problems, kept: shared.kept };

  const top = new Planner(shared, own.name, own.id, own, [], !isProvider);
  checkOwner(top, file);
  if (shared.problems.length) return plan;
  if (file.customer_defaults) planCustomerDefaults(top, file.customer_defaults);

  const planner = new Planner(shared, own.name, own.id, own, ['organization'], !isProvider);
  const wanted = { ...file.organization, name: undefined };
  planDetails(planner, 'organization', own, wanted);
  const { groups, release } = await planPolicy(planner, wanted);
  if (isProvider) shared.providerGroups = groups.filter((group) => group.shared);
  units.push([...top.steps, ...planner.steps.splice(0)]);

  const customers = file.customers
    ? await planCustomers(top, file.customers, prune_customers, units)
    : snapshot.customers.map(asStored);

  // Last, as customers' rules must first let go of a shared group, and people may be limited to new customers.
  release();
  if (wanted.people) planPeople(planner, wanted.people, customers);
  units.push(planner.steps);
  return plan;
}
