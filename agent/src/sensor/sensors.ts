import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { FileEvent, TelemetryEvent } from '@redoubt/shared-contracts/telemetry';
import type { Problem, SystemEvents } from '../platform/file-sensor';
import type { Platform } from '../platform/platform';
import type { KnownProcess, Program } from '../platform/processes';
import { ProcessTable } from '../processes/process-table';
import type { SessionSource } from '../processes/sessions';
import { DiskSensor } from './disk-sensor';
import { FolderSensor, MAX_PROBLEMS, type SensorOptions } from './folder-sensor';

export interface SensorsOptions extends Pick<SensorOptions, 'onFolder' | 'isGuarded'> {
  stateDir: string;
  onFileEvents(events: FileEvent[]): void;
  onUnscoredWrite(event: FileEvent): void;
  onFoldersChange(): void;
  /** Commands and disks. */
  onHostEvent(event: TelemetryEvent): void;
}

/** The programs that start, as the system reports them. */
export interface LaunchEvents {
  subscribe(listener: (pid: number, program: Program) => void): void;
  /** While urgent, they are reported with less delay. */
  setUrgent(isUrgent: boolean): void;
}

/** Every sensor that this host and this user allow. */
export class Sensors {
  readonly folders: FolderSensor;
  /** Absent where the system does not report them. */
  readonly launches: LaunchEvents | undefined;
  readonly sessions: SessionSource;
  /** Events seen since the start. */
  eventCount = 0;
  private readonly table: ProcessTable;
  private readonly system: SystemEvents;
  private readonly disks: DiskSensor | undefined;

  constructor(
    platform: Pick<Platform, 'fileSensor' | 'fileServers' | 'fileSystem' | 'processes'>,
    options: SensorsOptions,
  ) {
    const table = new ProcessTable(platform.processes, platform.fileServers);
    this.sessions = this.table = table;
    this.system = platform.fileSensor.open(table);
    const { folders, disks, processEvents } = this.system;
    const onHostEvent = (event: TelemetryEvent): void => {
      this.eventCount += 1;
      options.onHostEvent(event);
    };

    this.folders = new FolderSensor(platform, {
      watcher: folders,
      excluded: [options.stateDir],
      onFolder: options.onFolder,
      isGuarded: options.isGuarded,
      onEvents: (events) => {
        this.eventCount += events.length;
        options.onFileEvents(events);
      },
      onUnscoredWrite: (event) => options.onUnscoredWrite(event),
      onFoldersChange: () => options.onFoldersChange(),
    });
    this.disks = disks && new DiskSensor(disks, onHostEvent);
    table.onCommand = ({ process, lineage }, original_name) => {
      if (process)
        onHostEvent({ kind: 'process.started', at: Date.now(), process, lineage, original_name });
    };
    this.launches = processEvents && {
      subscribe: (listener) => (table.onLaunch = listener),
      setUrgent: (isUrgent) => processEvents.setUrgent(isUrgent),
    };
  }

  get namesWriters(): boolean {
    return this.system.folders.namesWriters;
  }

  get onlyAlerts(): boolean {
    return this.system.onlyAlerts ?? false;
  }

  /** That a host only alerts leaves no file unwatched. */
  isLossOfCoverage(problem: Problem): boolean {
    return !this.onlyAlerts || problem !== this.system.problem;
  }

  /** As the agent declares them to the server. */
  get capabilities(): string[] {
    return this.namesWriters ? [this.system.folders.name] : [];
  }

  get coverage(): Coverage {
    const { coverage } = this.folders;
    const { problem } = this.system;
    const problems = problem ? [problem, ...coverage.problems] : coverage.problems;
    return { ...coverage, problems: problems.slice(0, MAX_PROBLEMS) };
  }

  /** It may have started, and even ended, a moment ago. */
  processOf(pid: number): KnownProcess | undefined {
    this.system.processEvents?.drain();
    return this.table.get(pid);
  }

  /** Picks up disks that have come or gone. */
  followDisks(): void {
    const { folders } = this;
    const disks = this.system.disks?.list(folders.coverage.folders) ?? [];
    this.disks?.watch(disks.filter(({ path }) => !folders.isExcluded(path)));
  }

  close(): void {
    this.folders.close();
    this.disks?.watch([]);
    this.system.close();
  }
}
