import { withRig } from '../../rig/rig';
import { LIMITS } from './index';
import { runTrial, type Engine } from './trial';

export const LIMIT_COLUMNS = ['Limit', 'Engine', "Other's slowest alert", 'Peak memory', 'Notes'];

/** Runs the trial, and sets the exit code if it fails. */
export async function limitRow(name: string, engine: Engine): Promise<string[]> {
  try {
    const result = await withRig((rig) => runTrial(rig, engine, LIMITS[name]!));
    if (result.problems.length) process.exitCode = 1;
    return [
      name,
      engine,
      `${Math.round(result.slowestAlertMs)} ms`,
      `${Math.round(result.peakMegabytes)} MB`,
      [...result.problems.map((problem) => `FAILED: ${problem}`), ...result.notes].join('; '),
    ];
  } catch (error) {
    process.exitCode = 1;
    console.error(error);
    return [name, engine, '', '', 'FAILED, as shown above'];
  }
}
