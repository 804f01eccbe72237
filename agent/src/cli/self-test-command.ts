import type { Command } from 'commander';
import { metricsCheck } from '../health/metrics-check';
import { processChecks } from '../health/process-checks';
import { runSelfTest } from '../health/self-test';
import { sensorChecks } from '../health/sensor-checks';
import type { Platform } from '../platform/platform';
import { say } from '../terminal';

export function addSelfTestCommand(program: Command, platform: Platform): void {
  program
    .command('self-test')
    .description('check what the agent needs of this host, on files and processes of its own')
    .action(async () => {
      const checks = [
        ...sensorChecks(platform),
        ...processChecks(platform),
        ...platform.selfChecks,
        metricsCheck,
      ];
      if (!(await runSelfTest(checks, say, platform.service.stopSignal()))) process.exitCode = 1;
    });
}
