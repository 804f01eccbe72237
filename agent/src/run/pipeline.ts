import { Detector, type Detection } from '@redoubt/detection';
import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import type { TelemetryEvent } from '@redoubt/shared-contracts/telemetry';
import { Attributor } from '../attribution/attributor';

const RECHECK_MS = 200;

export interface PipelineOptions {
  /** Whether the sensor names the process behind an event, as a rule. */
  namesWriters: boolean;
  onDetection(detection: Detection): void;
}

/** From the sensors' events to detections: who did it, and whether it is an attack. */
export class Pipeline {
  private readonly detector = new Detector();
  /** It takes a census of processes every few seconds, so it is not kept without need. */
  private attributor: Attributor | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: PipelineOptions) {
    if (!options.namesWriters) this.attributor = new Attributor();
  }

  set sensitivity(sensitivity: string) {
    this.detector.sensitivity = sensitivity;
  }

  observe(events: TelemetryEvent[]): void {
    for (const event of events) this.detector.observe(event, () => this.guess(event));
    this.collect();
  }

  close(): void {
    clearTimeout(this.timer);
    this.attributor?.close();
    for (const detection of this.detector.flush(Date.now())) this.options.onDetection(detection);
  }

  private guess(event: TelemetryEvent): FindingProcess | undefined {
    if (event.kind === 'process.started' || event.kind === 'disk.written') return undefined;
    if (!event.folder) return undefined;
    const size = event.kind === 'file.deleted' ? 0 : (event.after?.size ?? 0);
    this.attributor ??= new Attributor();
    return this.attributor.writerOf({ path: event.path, folder: event.folder, size });
  }

  private collect(): void {
    if (!this.detector.hasUnreported) return;
    for (const detection of this.detector.collect(Date.now())) this.options.onDetection(detection);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.collect();
    }, RECHECK_MS);
  }
}
