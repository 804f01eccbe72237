/** The second customer's hosts. They have a process of their own, so that writing a load delays none. */
import { once } from 'node:events';
import { Api } from '../../rig/api';
import { addCustomer } from '../../rig/hosts';
import type { Outcome } from '../ledger';
import { Load } from '../load';

export interface NeighbourReport {
  outcome: Outcome;
  /** Of each alert, from its first try to its acknowledgement. */
  waitsMs: number[];
  failures: number;
}

const PACE = { hosts: 2, batch: 1, pauseMs: 100 };

async function main(url: string, token: string): Promise<void> {
  const load = await Load.of(await addCustomer(new Api(url, { token }), 'Neighbour'), PACE);
  await load.start().progress(5);
  const warmUp = load.waitsMs.length;
  process.send?.('started');

  await once(process, 'message');
  const report: NeighbourReport = {
    outcome: await load.outcome(),
    waitsMs: load.waitsMs.slice(warmUp),
    failures: [...load.failures.values()].reduce((sum, count) => sum + count, 0),
  };
  process.send?.(report);
}

process.once('disconnect', () => process.exit());
void main(process.env.SERVER_URL ?? '', process.env.OWNER_TOKEN ?? '');
