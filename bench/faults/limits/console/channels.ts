/** Every channel that an organization can have, with every address, in an outbreak. */
import { createServer } from 'node:http';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { CHANNEL_LIMITS } from '@redoubt/shared-contracts/limits';
import { aFinding } from '../../../rig/hosts';
import { listen } from '../../listen';
import { until } from '../../load';
import { repeat } from '../measure';
import type { Limit } from '../trial';

const CHANNELS = 20;
const ADDRESSES = 20;
const OUTBREAK = { hosts: 100, programs: 50 };

export const channels: Limit = async ({ scenario, customer, note }) => {
  const { api } = customer;
  // It refuses every call, so each message is also queued for a retry.
  const refusing = createServer((_request, response) => response.writeHead(500).end());
  const url = `http://127.0.0.1:${await listen(scenario.rig, refusing)}/`;
  await repeat(CHANNELS, 1, (channel) => {
    const addresses = Array.from({ length: ADDRESSES }, (_, n) => `desk-${n}@example.com`);
    const target = channel % 2 ? { kind: 'mail', addresses } : { kind: 'webhook', url };
    return api.call('PUT', '/organization/notification-preferences', target);
  });

  const findings = Array.from({ length: OUTBREAK.programs }, (_, n) => aFinding(`tool-${n}`, n));
  await repeat(OUTBREAK.hosts, 4, async (n) =>
    (await customer.enrol(`host-${n}`)).report(findings),
  );
  const count = async (status: string): Promise<number> =>
    (await api.call<Total>('GET', `/organization/notification-deliveries/count?status=${status}`))
      .total;
  await until(
    'each channel to be tried',
    async () => Math.min(await count('sent'), await count('retrying')) >= CHANNELS / 2,
  );
  note(`${OUTBREAK.hosts * OUTBREAK.programs} alerts, and each channel was tried`);
};

channels.settings = { REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1' };

/** The same channels follow incidents, and no two hosts' alerts have anything in common. */
export const followers: Limit = async ({ scenario, customer, note }) => {
  const { api } = customer;
  let taken = 0;
  const receiver = createServer((_request, response) => response.end(String(++taken)));
  const url = `http://127.0.0.1:${await listen(scenario.rig, receiver)}/`;
  const template = JSON.stringify(
    Array(CHANNEL_LIMITS.templateLength / 20).fill('{{data.subject}}'),
  );
  await repeat(CHANNELS, 1, () =>
    api.call('PUT', '/organization/notification-preferences', {
      kind: 'webhook',
      url,
      template,
      follows: 'incidents',
    }),
  );
  await repeat(OUTBREAK.hosts, 4, async (n) => {
    const finding = aFinding(`tool-${n}`, n);
    const process = { ...finding.process, user: 'root', sha256: undefined, parents: [] };
    return (await customer.enrol(`host-${n}`)).report([{ ...finding, process }]);
  });
  const messages = OUTBREAK.hosts * CHANNELS;
  await until('each incident to reach each channel', () => taken >= messages);
  note(`${OUTBREAK.hosts} incidents, and ${messages} messages from the longest template`);
};

followers.settings = channels.settings;
