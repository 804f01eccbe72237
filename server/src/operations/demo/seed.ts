import { randomUUID } from 'node:crypto';
import { alertsQuery } from '@redoubt/shared-contracts/alerts';
import type { Finding } from '@redoubt/shared-contracts/findings';
import { storeSetting } from '../../core/database/stored-settings';
import type { Services } from '../../core/services';
import { after, DAY, HOUR, MINUTE, SECOND } from '../../core/time';
import { resolveScope, type Scope } from '../../identity/access/scope';
import { saveKey } from '../../identity/api-keys/changes';
import { takeReports } from '../../intake/agent-protocol/reports';
import { createOrganization } from '../../tenancy/organizations/changes';
import { listGroups } from '../../triage/alerts/queue';
import { dismissGroups } from '../../triage/alerts/triage';
import { attackReports, REPORTS_PER_FINDING } from './attack-reports';
import { findingOf, SAMPLE_ATTACKS } from './attacks';
import { addCommand, addCrash, addMetrics } from './health';
import { enrollHosts, enrollWindowsHost, pollFor, type SampleHost } from './hosts';
import { nth } from './nth';
import { addOutbreak, workIncidents } from './outbreak';
import { addOwner, addUser, type Person, type SignIn } from './people';
import { setProviderDefaults, setUpPolicies } from './policies';
import { CLIENTS, PROVIDER, USERS } from './sample-names';
import { shipLogs } from './shipped';
import { addTriageData } from './triage-data';

/** What later starts of the demo need to know. */
export interface Sample {
  signIns: SignIn[];
  hosts: SampleHost[];
  /** For the one real agent. */
  enrolmentKey: string;
}

const ATTACK_COUNT = 120;
const HEALTH_EVENT_COUNT = 9;
const HISTORY = 30 * DAY;

/** The real services, with the clock set back. */
function at(services: Services, moment: Date): Services {
  return { ...services, now: () => moment };
}

function scopeIn(
  { database }: Services,
  { caller }: Person,
  organizationId: string,
): Promise<Scope> {
  return resolveScope(database.unscoped, caller, { role: 'analyst', organizationId });
}

export async function seed(present: Services, setupLink: string): Promise<Sample> {
  const services = at(present, after(present.now(), -HISTORY - DAY));
  await storeSetting(services.database.unscoped, 'sample_data', 'true');
  const owner = await addOwner(services, setupLink);
  const provider = await createOrganization(services, owner.caller, {
    organization_name: PROVIDER,
    organization_type: 'mssp',
    email: 'soc@provider.example',
  });
  const ids = new Map([[PROVIDER, provider.entity_id]]);
  ids.set('Platform', owner.caller.access.grants[0]?.organization_id ?? '');

  const hosts: SampleHost[] = [];
  const keys: string[] = [];
  const shippers: string[] = [];
  for (const client of CLIENTS) {
    const { entity_id } = await createOrganization(services, owner.caller, {
      organization_name: client.name,
      organization_type: 'client',
      managed_by: provider.entity_id,
      first_name: 'IT',
      last_name: 'Desk',
      email: `it@${client.prefix}.example`,
    });
    ids.set(client.name, entity_id);
    const scope = await scopeIn(services, owner, entity_id);
    const { secret = '' } = await saveKey(services, scope, { label: 'Server rollout' });
    await saveKey(services, scope, { label: 'Reporting', scopes: ['read'] });
    await saveKey(services, scope, { label: 'Pilot', status: 'inactive' });
    keys.push(secret);
    hosts.push(...(await enrollHosts(services, client, secret)));
    const shipper = await saveKey(services, scope, { label: 'Log shipping', scopes: ['ingest'] });
    shippers.push(shipper.secret ?? '');
    await shipLogs(present, client, shipper.secret ?? '');
  }

  const people = [owner];
  for (const user of USERS)
    people.push(await addUser(services, owner, user, ids.get(user.organization) ?? ''));

  const analyst = people.find(({ signIn }) => signIn.description === 'Provider admin') ?? owner;
  const online = hosts.filter((host) => host.status === 'online');
  for (let number = 0; number < ATTACK_COUNT; number++) {
    await reportAttack(present, analyst, nth(online, number * 11), number);
  }
  for (let number = 0; number < HEALTH_EVENT_COUNT; number++) {
    const host = nth(online, number * 5);
    const then = at(present, after(present.now(), -(HEALTH_EVENT_COUNT - number) * 31 * HOUR));
    const scope = await scopeIn(then, analyst, host.agent.organizationId);
    await addCrash(then, host, number);
    await addCommand(then, { ...scope, variant: 'ransomware' }, host, number);
  }
  const desk = await scopeIn(present, analyst, provider.entity_id);
  await addTriageData(present, desk, analyst.caller.access, online);
  await setProviderDefaults(present, desk);
  const [hit = '', other = ''] = [CLIENTS[1], CLIENTS[2]].map(({ name }) => ids.get(name));
  const hostsOf = (id: string): SampleHost[] =>
    online.filter(({ agent, quirk }) => agent.organizationId === id && !quirk);
  await addOutbreak(present, {
    secret: nth(shippers, 1),
    servers: hostsOf(hit),
    elsewhere: nth(hostsOf(other), 0),
  });
  await workIncidents(present, { ...desk, organizationIds: [...ids.values()] });
  for (const { name, prefix } of CLIENTS) {
    const id = ids.get(name) ?? '';
    const own = hosts.filter(({ agent }) => agent.organizationId === id);
    await setUpPolicies(present, await scopeIn(present, analyst, id), prefix, own);
  }
  hosts.push(await enrollWindowsHost(services, CLIENTS[0], nth(keys, 0)));
  for (const [index, host] of hosts.entries()) {
    const lastPoll = after(present.now(), -(index + 1) * HOUR);
    await pollFor(at(present, lastPoll), host);
    addMetrics(present, host, host.status === 'online' ? present.now() : lastPoll);
  }
  return { signIns: people.map((person) => person.signIn), hosts, enrolmentKey: nth(keys, 0) };
}

/** Oldest first, and closer together towards the present. Most of the old ones are dismissed. */
async function reportAttack(
  present: Services,
  analyst: Person,
  host: SampleHost,
  number: number,
): Promise<void> {
  const age = HISTORY * (1 - number / ATTACK_COUNT) ** 2 + 5 * MINUTE;
  const began = after(present.now(), -age);
  const attack = nth(SAMPLE_ATTACKS, number + Math.floor(number / 5));
  const folder = nth(host.folders, number);
  const stream = randomUUID();

  for (let seq = 1; seq <= nth([1, 1, 3, 2, 1, 5], number); seq++) {
    const moment = after(began, seq * 9 * SECOND);
    const finding = findingOf(attack, folder, number + seq, moment);
    const data: Finding = number % 13 === 5 ? { ...finding, level: 'suspicious' } : finding;
    await takeReports(at(present, moment), host.agent, {
      stream,
      reports: attackReports(host, [data], seq * REPORTS_PER_FINDING),
    });
  }
  if (age < 3 * DAY || number % 11 === 0) return;

  const later = at(present, after(began, (10 + ((number * 37) % 240)) * MINUTE));
  const queue = {
    ...(await scopeIn(later, analyst, host.agent.organizationId)),
    variant: 'ransomware',
  } as const;
  const filters = { agent_id: host.agent.agentId, last_seen_start: began.toISOString() };
  for (const { entity_id } of await listGroups(later, queue, alertsQuery.parse(filters))) {
    await dismissGroups(later, queue, {
      entity_ids: [entity_id],
      verdict: attack.verdict,
      note: attack.note,
    });
  }
}
