import type { Command } from 'commander';
import { Failure } from '../failure';
import { PrivateFolder } from '../state/private-folder';
import { Installation } from '../upgrade/installation';
import { loadUpgrade } from '../upgrade/record';
import { holdTrial, type TrialPlatform } from '../upgrade/trial';

/** For the supervisor alone. It exits with 0 if the new agent has passed. */
export function addCheckUpgradeCommand(program: Command, platform: TrialPlatform): void {
  program
    .command('check-upgrade', { hidden: true })
    .requiredOption('--state-dir <dir>')
    .requiredOption('--pid <pid>')
    .action(async (options: { stateDir: string; pid: string }) => {
      const stop = platform.service.stopSignal();
      const stateDir = new PrivateFolder(platform.secrets, options.stateDir);
      const [installation, record] = [
        Installation.ofThisProcess(platform.versions),
        loadUpgrade(stateDir),
      ];
      if (!installation || !record) throw new Failure('No upgrade is under way.');
      const pid = Number(options.pid);
      const hasPassed = await holdTrial(platform, { installation, stateDir, record, pid, stop });
      // A drill that hangs would keep this process.
      process.exit(hasPassed ? 0 : 1);
    });
}
