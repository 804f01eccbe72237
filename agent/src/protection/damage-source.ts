import type { DamageSource } from '@redoubt/detection';
import type { GapCode } from '@redoubt/shared-contracts/damage-gaps';
import type { GapCause } from '@redoubt/shared-contracts/damage-report';
import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import type { Problem } from '../platform/file-sensor';
import type { ProcessInspector } from '../platform/processes';
import type { FolderSensor } from '../sensor/folder-sensor';

const MAX_PROBLEMS = 10;
const MAX_EXCLUSIONS = 10;
/** An attack that shows this soon after the watch began may have been under way before it. */
const EARLY_MS = 30_000;

/** The start of a process and the uptime are each known to a hundredth of a second. */
const CLOCK_TICKS_MS = 20;

const gap = (cause: GapCode, detail?: string): GapCause => ({ cause, detail });

/** What the list of damage needs to know of this host. */
export function damageSourceOf(
  processes: ProcessInspector,
  sensor: FolderSensor,
  problems: () => Problem[],
): DamageSource {
  return {
    // In this order, so that the process cannot change a file after the sensor has caught up.
    hasStopped: (process) => !isActive(processes, process) && sensor.hasCaughtUp(),
    gapsOf(startedAt, process) {
      const causes = new Set(problems().map(({ cause }) => cause));
      const { exclusionsInEffect, watchingSince } = sensor;
      const named = exclusionsInEffect.slice(0, MAX_EXCLUSIONS).join(', ');
      const more = exclusionsInEffect.length > MAX_EXCLUSIONS ? ', and more' : '';
      const isLate =
        startedAt < watchingSince + EARLY_MS && wasRunningAt(processes, process, watchingSince);
      return [
        ...(isLate ? [gap('started_late')] : []),
        ...(named ? [gap('excluded', named + more)] : []),
        ...[...causes].slice(0, MAX_PROBLEMS).map((cause) => gap('coverage_lost', cause)),
      ];
    },
  };
}

function isActive(processes: ProcessInspector, { pid, start_time }: FindingProcess): boolean {
  const status = pid === undefined ? undefined : processes.statusOf(pid);
  return (
    status !== undefined && status.start_time === start_time && !status.ended && !status.stopped
  );
}

function wasRunningAt(
  processes: ProcessInspector,
  process: FindingProcess | undefined,
  at: number,
): boolean {
  const { pid, start_time } = process ?? {};
  if (at === Infinity) return true;
  // A process that ended before it could be read has no start time, and began moments ago.
  if (pid === undefined || start_time === undefined || start_time.startsWith('ended:'))
    return false;
  return Date.now() - processes.ageMs({ pid, start_time }) < at - CLOCK_TICKS_MS;
}
