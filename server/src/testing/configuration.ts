import type { ConfigurationChange } from '@redoubt/shared-contracts/configuration';
import { sql } from 'kysely';
import type { Client } from './client';
import type { TestServer } from './harness';

export const planOf = (key: Client, file: object, options: object = {}) =>
  key.post('/configuration/plan', { configuration: { version: 1, ...file }, ...options });

export const applyPlan = (key: Client, file: object, plan_id: string, options: object = {}) =>
  key.call('POST', '/configuration/apply', {
    configuration: { version: 1, ...file },
    plan_id,
    ...options,
  });

/** Applies the file, sees that nothing is then left to change, and gives a line for each change. */
export async function applyFile(
  key: Client,
  file: object,
  options: object = {},
): Promise<string[]> {
  const { plan_id, problems, changes } = await planOf(key, file, options);
  expect(problems).toEqual([]);
  expect((await applyPlan(key, file, plan_id, options)).body).toEqual({
    success: true,
    data: { changes: changes.length },
  });
  expect(await planOf(key, file, options)).toMatchObject({ problems: [], changes: [] });
  return changes.map(({ action, kind, name }: ConfigurationChange) =>
    `${action} ${kind} ${name}`.trim(),
  );
}

const TABLES = [
  'organizations',
  'organization_policies',
  'memberships',
  'host_groups',
  'script_policies',
  'allow_entries',
  'notification_channels',
  'audit_log',
  'attempts',
  'invitations',
];

/** A digest of each table that a file can change, revisions included. The mail's progress is no change. */
export async function configuredRows({ database }: TestServer): Promise<object> {
  const digests: Record<string, unknown> = {};
  for (const table of TABLES) {
    const { rows } = await sql`select count(*), md5(string_agg(row, '' order by row)) from
      (select (to_jsonb(t) - 'mail_status' - 'mail_attempts')::text as row from ${sql.table(table)} t) as all_rows`.execute(
      database.unscoped,
    );
    digests[table] = rows;
  }
  return digests;
}

/** Ten changes when it is new. */
export function aCustomer(number: number) {
  const domain = `customer-${number}.example`;
  return {
    name: `Customer ${number}`,
    contact: { email: `office@${domain}` },
    people: [
      { email: `admin@${domain}`, role: 'admin' },
      { email: `viewer@${domain}`, role: 'viewer' },
    ],
    settings: { sensitivity: 'high', watch_folders: ['/srv'] },
    host_groups: [{ name: 'Web', hostnames: ['web-*'], settings: { decoys: true } }],
    rules: [
      { name: 'Deploy', action: 'allow', host_group: 'Web', script_pattern: '/opt/deploy/*' },
      { name: 'Others', action: 'alert', host_group: 'Web' },
    ],
    allow_list: [{ path: '/usr/bin/restic' }, { path: '/opt/backup/' }],
    channels: [{ name: 'Desk', kind: 'mail', addresses: [`desk@${domain}`] }],
  };
}
