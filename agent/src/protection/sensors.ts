import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { FileEvent, TelemetryEvent } from '@redoubt/shared-contracts/telemetry';
import { DiskSensor, listDisks } from '../sensor/disk-sensor';
import { FolderSensor, MOST_PROBLEMS } from '../sensor/folder-sensor';
import { Kernel } from '../sensor/kernel/kernel';

export interface SensorsOptions {
  stateDir: string;
  onFileEvents(events: FileEvent[]): void;
  onUnscoredWrite(event: FileEvent): void;
  onFoldersChange(): void;
  /** Commands and disks. */
  onHostEvent(event: TelemetryEvent): void;
}

/** Every sensor that this host and this user allow. */
export class Sensors {
  readonly folders: FolderSensor;
  private readonly system = Kernel.open();
  private readonly disks: DiskSensor | undefined;

  constructor(options: SensorsOptions) {
    const { kernel } = this.system;
    this.folders = new FolderSensor({
      kernel,
      excluded: [options.stateDir],
      onEvents: (events) => options.onFileEvents(events),
      onUnscoredWrite: (event) => options.onUnscoredWrite(event),
      onFoldersChange: () => options.onFoldersChange(),
    });
    if (!kernel) return;
    this.disks = new DiskSensor(kernel, (event) => options.onHostEvent(event));
    kernel.processes.onCommand = ({ process, lineage }) => {
      if (process)
        options.onHostEvent({ kind: 'process.started', at: Date.now(), process, lineage });
    };
  }

  get kernel(): Kernel | undefined {
    return this.system.kernel;
  }

  get namesWriters(): boolean {
    return this.system.kernel !== undefined;
  }

  get coverage(): Coverage {
    const { coverage } = this.folders;
    const { problem } = this.system;
    const problems = problem ? [problem, ...coverage.problems] : coverage.problems;
    return { ...coverage, problems: problems.slice(0, MOST_PROBLEMS) };
  }

  /** Picks up disks that have come or gone. */
  followDisks(): void {
    const { folders } = this;
    this.disks?.watch(
      listDisks(folders.coverage.folders).filter(({ path }) => !folders.isExcluded(path)),
    );
  }

  close(): void {
    this.folders.close();
    this.disks?.watch([]);
    this.system.kernel?.close();
  }
}
