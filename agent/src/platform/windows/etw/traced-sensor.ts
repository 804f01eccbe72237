import type { FileSensor } from '../../file-sensor';
import { ProcessStarts } from '../processes/process-starts';
import { TracedWatcher } from './traced-watcher';
import { Tracer } from './tracer';

/** Adds the starts of processes to a sensor of folders, and their writers while ETW is trusted. */
export function withProcesses(sensor: FileSensor): FileSensor {
  return {
    open(tracker) {
      const inner = sensor.open(tracker);
      const starts = new ProcessStarts(tracker);
      const tracer = new Tracer({
        onOperation: (operation) => {
          if (operation.action !== 'start') folders.note(operation);
          else starts.reported(operation.pid, operation.creator, operation.at);
        },
        onTrustChange: (isTrusted) => {
          starts.setReported(isTrusted);
          folders.forget();
        },
      });
      const folders: TracedWatcher = new TracedWatcher(inner.folders, tracer, (pid, at) =>
        starts.processAt(pid, at),
      );
      return {
        folders,
        processEvents: starts,
        get onlyAlerts() {
          return !tracer.isTrusted;
        },
        get problem() {
          return tracer.problem ?? inner.problem;
        },
        close() {
          tracer.close();
          starts.close();
          inner.close();
        },
      };
    },
  };
}
