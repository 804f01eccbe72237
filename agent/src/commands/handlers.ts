import { upgradeOrder } from '@redoubt/shared-contracts/agent-upgrade';
import {
  drillData,
  isolationData,
  processCommandType,
  processTarget,
} from '@redoubt/shared-contracts/commands';
import { restoreOrder } from '@redoubt/shared-contracts/copies';
import type { ClientCommands } from '../clients/client-commands';
import type { DrillRunner } from '../drill/drill-runner';
import type { AddressBlocks } from '../isolation/address-blocks';
import type { Isolation } from '../isolation/isolation';
import type { RestoreRunner } from '../restore/restore-runner';
import type { Upgrader } from '../upgrade/upgrader';
import { clientHandlers } from './client-handlers';
import type { Handlers } from './runner';

interface Parts {
  clientCommands: ClientCommands;
  drillRunner: DrillRunner;
  /** Absent on a system where the agent never keeps copies. */
  restoreRunner?: RestoreRunner;
  isolation: Isolation;
  blocks: AddressBlocks;
  /** Present if upgrades are allowed. */
  upgrader?: Upgrader;
  diagnostics: () => Record<string, unknown>;
  restart: () => void;
}

/** The commands that this agent offers. Settings are not among them: they come as the policy. */
export function commandHandlers(parts: Parts): Handlers {
  const { clientCommands, drillRunner, restoreRunner, isolation, diagnostics, restart } = parts;
  const handlers = clientHandlers(clientCommands, parts.blocks);
  for (const type of processCommandType.options) {
    handlers.set(type, {
      repeatable: true,
      run: (data) => ({ message: clientCommands[type](processTarget.parse(data)) }),
    });
  }
  handlers.set('collect_diagnostics', {
    repeatable: true,
    run: () => ({ message: 'Collected.', output: diagnostics() }),
  });
  handlers.set('run_drill', {
    slow: true,
    run: async (data) => ({ message: await drillRunner.run(drillData.parse(data).kind) }),
  });
  if (restoreRunner) {
    handlers.set('restore_files', {
      slow: true,
      repeatable: true,
      run: async (data, id) => ({ message: await restoreRunner.run(id, restoreOrder.parse(data)) }),
    });
  }
  handlers.set('restart', { afterRestart: 'The agent has restarted.', run: () => void restart() });

  const { upgrader } = parts;
  if (upgrader) {
    const done = (message?: string): { message: string } | undefined =>
      message === undefined ? undefined : { message };
    handlers.set('upgrade', {
      unqueued: true,
      run: async (data, id) => done(await upgrader.run(id, upgradeOrder.parse(data))),
      resume: async (id) => done(await upgrader.resume(id)),
    });
  }
  if (isolation.isOffered) {
    handlers.set('isolate', {
      repeatable: true,
      run: async (data) => ({
        message: await isolation.isolate(isolationData.parse(data).minutes),
      }),
    });
  }
  // An isolation that an earlier start began can always be ended.
  if (isolation.isOffered || isolation.remainingMs() > 0) {
    handlers.set('release', {
      repeatable: true,
      run: async () => ({ message: await isolation.release() }),
    });
  }
  return handlers;
}
