import {
  channelOptions,
  CONFIGURATION_VERSION,
  type ConfigurationDocument,
} from '@redoubt/shared-contracts/configuration';
import { CONDITIONS } from '../../core/database/tables/allow-list';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import type { KeyCaller } from '../../identity/access/callers';
import {
  channelKey,
  contactOf,
  customerKey,
  customerNames,
  declaredRule,
  entryKey,
  visibleEntries,
} from './declared';
import { NO_HOSTS, readHostNames } from './host-names';
import { ambiguousAmong } from './names';
import { takeSnapshot, type Snapshot } from './snapshot';
import type { Contents, OrganizationState } from './state';

/** Leaves out what a file need not say. */
function given(values: object): object {
  const isNone = (value: unknown): boolean => !value || (Array.isArray(value) && !value.length);
  return Object.fromEntries(Object.entries(values).filter(([, value]) => !isNone(value)));
}

function picked(values: object, keys: readonly string[]): object {
  const all: Record<string, unknown> = { ...values };
  return Object.fromEntries(keys.map((key) => [key, all[key]]));
}

async function groupsOf(services: Services, { id, groups }: OrganizationState): Promise<object[]> {
  const names = groups.some(({ kind }) => kind === 'list')
    ? await readHostNames(services, id)
    : NO_HOSTS;
  return groups.map(({ name, shared, kind, agent_ids, hostnames, systems, tags, settings }) => ({
    ...given({ name, shared, hostnames, systems, tags }),
    ...(kind === 'list' && { hosts: names.of(agent_ids) }),
    settings,
  }));
}

function entriesOf(snapshot: Snapshot, contents: Contents): object[] {
  const entries = visibleEntries(snapshot, contents);
  const isAmbiguous = ambiguousAmong(entries, entryKey);
  return entries.map((entry) =>
    given({
      id: isAmbiguous(entry) && entry.id,
      ...picked(entry, ['name', ...CONDITIONS, 'variant', 'all_customers', 'hidden', 'reason']),
      expires_at: isoOrNull(entry.expires_at),
      further_hashes: entry.children.map(({ sha256 }) => sha256),
    }),
  );
}

function channelsOf({ channels }: Contents): object[] {
  const isAmbiguous = ambiguousAmong(channels, channelKey);
  const names = new Map(
    channels.map((each) => [each.id, isAmbiguous(each) ? each.id : each.label]),
  );
  return channels.map((channel) => ({
    ...given({ id: isAmbiguous(channel) && channel.id, name: channel.label, kind: channel.kind }),
    ...picked(channel, channelOptions.keyof().options),
    escalation: channel.escalation.map(({ after_minutes, channel_id }) => ({
      after_minutes,
      channel: names.get(channel_id),
    })),
  }));
}

async function organizationOf(
  services: Services,
  snapshot: Snapshot,
  state: OrganizationState,
): Promise<object> {
  const contact = given(contactOf(state));
  const isProvider = snapshot.isProvider && state === snapshot.own;
  return {
    name: state.name,
    ...(Object.keys(contact).length > 0 && { contact }),
    variants: state.variants,
    people: state.people.map(({ email, role, first_name, last_name, customers }) => ({
      ...given({ email, role, first_name, last_name }),
      ...(isProvider &&
        role !== 'admin' && { customers: customers ? customerNames(snapshot, customers) : 'all' }),
    })),
    settings: state.policy.settings,
    host_groups: await groupsOf(services, state),
    rules: state.rules.map((rule) => ({
      ...given(declaredRule(snapshot, state, rule)),
      enabled: rule.enabled ? undefined : false,
    })),
    allow_list: entriesOf(snapshot, state),
    channels: channelsOf(state),
  };
}

/** Every section is there, also an empty one, so that pruning by this file undoes later additions. */
export async function exportConfiguration(
  services: Services,
  caller: KeyCaller,
): Promise<ConfigurationDocument> {
  const snapshot = await takeSnapshot(services, caller);
  const { own, isProvider } = snapshot;
  const file = {
    version: CONFIGURATION_VERSION,
    organization: await organizationOf(services, snapshot, own),
  };
  if (!isProvider) return file;

  const isAmbiguous = ambiguousAmong(snapshot.customers, customerKey);
  const customers: object[] = [];
  for await (const customer of services.load.slices.each(own.id, snapshot.customers)) {
    const id = isAmbiguous(customer) ? customer.id : undefined;
    customers.push({ id, ...(await organizationOf(services, snapshot, customer)) });
  }
  const { client_settings: settings, locked } = own.policy;
  return { ...file, customer_defaults: { settings, locked }, customers };
}
