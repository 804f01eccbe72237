import { Detector, type Detection } from '@redoubt/detection';
import type { Finding } from '@redoubt/shared-contracts/findings';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { Attributor } from '../attribution/attributor';
import type { DrillLedger } from '../drill/drill-ledger';
import { counted } from '../terminal';

const RECHECK_MS = 100;

/** From a sensor's events to findings: who did it, whether it is an attack, and the response. */
export class Pipeline {
  private readonly detector = new Detector();
  private readonly attributor = new Attributor();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly drills: DrillLedger,
    private readonly onFinding: (finding: Finding) => void,
  ) {}

  observe(events: FileEvent[]): void {
    for (const event of events) {
      this.detector.observe(this.drills.mark(event) ?? this.attribute(event));
    }
    this.collect();
  }

  close(): void {
    clearTimeout(this.timer);
    this.attributor.close();
    this.respond(this.detector.flush(Date.now()));
  }

  /** Only writes of random-looking bytes are worth the cost of a look through /proc. */
  private attribute(event: FileEvent): FileEvent {
    if (event.kind === 'file.deleted' || !event.after?.random || !event.folder) return event;
    const write = { path: event.path, folder: event.folder, size: event.after.size };
    return { ...event, process: this.attributor.writerOf(write) };
  }

  private collect(): void {
    clearTimeout(this.timer);
    this.respond(this.detector.collect(Date.now()));
    if (this.detector.hasUnreported) this.timer = setTimeout(() => this.collect(), RECHECK_MS);
  }

  private respond(detections: Detection[]): void {
    for (const detection of detections) {
      const reason = detection.drill
        ? 'This was a drill.'
        : 'Folder watching cannot tell for certain which process wrote the files.';
      this.onFinding({ ...detection, response: { action: 'none', reason } });
    }
  }
}

export function findingLine({
  drill,
  ended_at,
  process,
  files,
  file_count,
  folder,
}: Finding): string {
  const writer =
    process.attribution === 'unknown'
      ? 'an unknown process'
      : `${process.name} (process ${process.pid}, ${process.attribution})`;
  return `${drill ? 'Drill alert' : 'Alert'} at ${ended_at}: ${writer} replaced ${counted(file_count, 'file')} in ${folder} with random-looking bytes, starting with ${files[0]?.path}`;
}
