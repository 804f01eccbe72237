/** `redoubt apply` at its limits, while a customer of nobody's keeps asking for its alerts. */
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { ApiKey } from '@redoubt/shared-contracts/api-keys';
import { stringify } from 'yaml';
import { programs } from '../../tooling/find-postgres.mjs';
import type { Api } from '../rig/api';
import type { Rig, Storage } from '../rig/rig';
import { median } from '../rig/table';
import type { Figure } from './figure';
import { ROOT } from '../../tooling/workspaces';

/** Ten changes, two of them invitations. */
function aCustomer(number: number): object {
  const domain = `customer-${number}.example`;
  return {
    name: `Customer ${number}`,
    people: ['admin', 'viewer'].map((role) => ({ email: `${role}@${domain}`, role })),
    settings: { sensitivity: 'high' },
    host_groups: [{ name: 'Web', hostnames: ['web-*'] }],
    rules: ['allow', 'alert'].map((action) => ({ name: action, action, host_group: 'Web' })),
    allow_list: [{ path: '/usr/bin/restic' }, { path: '/opt/backup/*' }],
    channels: [{ name: 'Desk', kind: 'mail', addresses: [`desk@${domain}`] }],
  };
}

async function newKey(owner: Api, organization_type: string, scope: string): Promise<string> {
  const { entity_id } = await owner.call<{ entity_id: string }>('POST', '/organization', {
    organization_name: scope,
    organization_type,
  });
  const key = await owner.call<ApiKey>('POST', `/organization/${entity_id}/api_keys`, {
    label: scope,
    scopes: [scope],
  });
  return key.secret ?? '';
}

async function measureOn(
  rig: Rig,
  engine: string,
  storage: Storage,
  count: number,
): Promise<Figure[]> {
  const server = await rig.server(storage, { REDOUBT_MAIL_OUTBOX: join(rig.folder, 'outbox') });
  const owner = await server.signIn();
  const env = {
    REDOUBT_PUBLIC_URL: server.url,
    REDOUBT_API_KEY: await newKey(owner, 'mssp', 'manage'),
  };
  const bystander = owner.with({ token: await newKey(owner, 'client', 'read') });
  const file = join(rig.folder, 'customers.yaml');
  writeFileSync(
    file,
    stringify({ version: 1, customers: Array.from({ length: count }, (_, n) => aCustomer(n)) }),
  );

  async function timed(what: string, words: string[], ending: string): Promise<Figure> {
    const began = performance.now();
    let took = 0;
    const running = promisify(execFile)(
      process.execPath,
      [join(ROOT, 'server/dist/redoubt.mjs'), ...words],
      { env, maxBuffer: 2 ** 26 },
    ).finally(() => (took = performance.now() - began));
    const waits: number[] = [];
    async function keepAsking(): Promise<void> {
      while (!took) {
        const asked = performance.now();
        await bystander.call('GET', '/alerts/count');
        waits.push(performance.now() - asked);
        await sleep(200);
      }
    }
    const [{ stdout }] = await Promise.all([running, keepAsking()]);
    return {
      what: `${engine}, ${count} customers: ${what}`,
      measured: `${(took / 1000).toFixed(1)} s; others wait ${Math.round(median(waits))} ms, at most ${Math.round(Math.max(...waits))} ms`,
      met: stdout.endsWith(ending),
    };
  }

  const figures = [
    await timed(
      'plan and apply',
      ['apply', file, '--yes'],
      `Applied ${(count * 10).toLocaleString('en')} changes.\n`,
    ),
    await timed('export', ['export', file, '--force'], ''),
    await timed('apply the export', ['apply', file, '--yes', '--prune'], 'Nothing to change.\n'),
  ];
  await server.stop();
  return figures;
}

export async function measureConfiguration(rig: Rig): Promise<Figure[]> {
  return [
    ...(await measureOn(rig, 'Embedded', rig.embedded(), 500)),
    ...(await measureOn(rig, 'PostgreSQL', await rig.postgres(programs), 500)),
  ];
}
