/** One file runs as the agent, its guard or the failsafe. Each loads only its own code, which keeps the guard small. */
import { FAILSAFE_ARGUMENT, GUARD_ARGUMENT } from './platform/linux/guard/messages';
import { runScratchWriter, SCRATCH_WRITER_ARGUMENT } from './platform/scratch-writer';
import { TRACE_ARGUMENT } from './platform/windows/etw/messages';
import { HANDLES_ARGUMENT } from './platform/windows/files/handles/argument';
import { SIGNER_ARGUMENT } from './platform/windows/processes/signer-messages';

async function main(): Promise<void> {
  if (process.argv[2] === GUARD_ARGUMENT) {
    const { runGuard } = await import('./platform/linux/guard/main');
    const { excluder } = await import('./sensor/exclusions');
    return runGuard(excluder);
  }
  if (process.argv[2] === FAILSAFE_ARGUMENT) {
    const { runFailsafe } = await import('./platform/linux/guard/failsafe');
    return runFailsafe(process.argv.slice(3));
  }
  if (process.argv[2] === TRACE_ARGUMENT) {
    const { runTrace } = await import('./platform/windows/etw/main');
    return runTrace();
  }
  if (process.argv[2] === HANDLES_ARGUMENT) {
    const { runHandleLister } = await import('./platform/windows/files/handles/main');
    return runHandleLister(process.argv.slice(3));
  }
  if (process.argv[2] === SIGNER_ARGUMENT) {
    const { runSigner } = await import('./platform/windows/processes/signer-main');
    return runSigner();
  }
  if (process.argv[2] === SCRATCH_WRITER_ARGUMENT) return runScratchWriter(process.argv[3] ?? '');
  const platform =
    // eslint-disable-next-line no-restricted-properties -- The one place that chooses.
    process.platform === 'win32'
      ? (await import('./platform/windows')).windows
      : (await import('./platform/linux')).linux;
  const { runProgram } = await import('./cli/program');
  runProgram(platform);
}

void main();
