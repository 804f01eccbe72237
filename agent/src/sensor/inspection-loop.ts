import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { BatchDelay } from './batch-delay';
import type { ChangeQueue } from './change-queue';
import type { Root, Scan, SensorContext } from './sensor-context';
import type { WatchedRoots } from './watched-roots';

/** Work is done in slices, so that polls and reports go on during a long scan. */
const SLICE_MS = 10;
/** What a slice adds for copies that were left unread, and so the most that they delay an alert. */
const COPIES_MS = 2;
/** While copies wait there are always new changes, and waking for them is most of the cost. */
const COPYING_DELAY_MS = 8;
/** The interval while only waiting for a file to be closed, or to appear under a new name. */
const WAITING_MS = 50;
/** So many entries of a new folder are read at once, as a copy there may explain a deletion. */
const PROMPT_ENTRIES = 200;

/** Decides what a sensor inspects, and when: reported changes first, then rescans, then baselines. */
export class InspectionLoop {
  private readonly backlog: Record<Scan, (() => void)[]> = { rescan: [], baseline: [] };
  private readonly batchDelay = new BatchDelay();
  private readonly waitingForScan: (() => void)[] = [];
  private nextSlice: { isWait: boolean; cancel(): void } | undefined;
  private closed = false;

  constructor(
    private readonly context: SensorContext,
    private readonly queue: ChangeQueue,
    private readonly roots: WatchedRoots,
    private readonly onEvents: (events: FileEvent[]) => void,
  ) {}

  get isClosed(): boolean {
    return this.closed;
  }

  get isTakingBaselines(): boolean {
    return this.backlog.baseline.length > 0;
  }

  /** There may be new work. */
  wake(): void {
    this.schedule();
  }

  later(scan: Scan, work: () => void): void {
    this.backlog[scan].push(work);
    this.schedule();
  }

  /** Resolves after the next slice that leaves no scan waiting. */
  scansDone(): Promise<void> {
    return new Promise((done) => this.waitingForScan.push(done));
  }

  hasCaughtUp(): boolean {
    const { events, copies } = this.context;
    if (!this.closed) this.queue.catchUp();
    if (!copies.isEmpty) return false;
    return !this.queue.hasChanges && !events.hasPendingRemovals && !this.backlog.rescan.length;
  }

  inspectNow(): void {
    if (this.closed) return;
    this.queue.catchUp();
    this.inspectQueued(performance.now() + WAITING_MS);
  }

  /** Reports the changes so far, and stops. */
  close(): void {
    this.queue.catchUp();
    this.inspectQueued(performance.now() + 1000);
    this.context.openWrites.recheckDue(true);
    this.context.events.confirmRemovals(0);
    this.closed = true;
    this.emit();
    this.nextSlice?.cancel();
  }

  /** New work cuts a wait short, but not a batching delay. */
  private schedule(afterMs = 0, isWait = false): void {
    if (this.closed || (this.nextSlice && !this.nextSlice.isWait)) return;
    this.nextSlice?.cancel();
    if (afterMs > 0) {
      const timer = setTimeout(() => this.slice(), afterMs);
      this.nextSlice = { isWait, cancel: () => clearTimeout(timer) };
    } else {
      const immediate = setImmediate(() => this.slice());
      this.nextSlice = { isWait, cancel: () => clearImmediate(immediate) };
    }
  }

  private slice(): void {
    const { backlog, queue } = this;
    const { events, openWrites, copies } = this.context;
    const deadline = performance.now() + SLICE_MS;
    const hasWork = (): boolean =>
      queue.hasChanges || backlog.rescan.length + backlog.baseline.length > 0;
    this.nextSlice = { isWait: false, cancel: () => undefined };

    copies.update();
    queue.catchUp();
    const hadWork = hasWork();
    this.inspectQueued(deadline);
    do (backlog.rescan.pop() ?? backlog.baseline.pop())?.();
    while (hasWork() && performance.now() < deadline);
    this.readCopies();
    openWrites.recheckDue();

    // While behind, the other half of a rename may still be in the queue.
    events.confirmRemovals(hasWork() ? 2000 : undefined);
    this.emit();
    if (backlog.rescan.length + backlog.baseline.length === 0) {
      this.roots.noteScansDone();
      for (const done of this.waitingForScan.splice(0)) done();
    }

    if (!hadWork) this.batchDelay.noteIdle();
    const delayMs = copies.isEmpty ? this.batchDelay.delayMs : COPYING_DELAY_MS;
    this.context.watcher.setDelay(delayMs);
    this.nextSlice = undefined;
    if (hasWork() || copies.isDue) this.schedule();
    else if (hadWork) this.schedule(delayMs);
    else if (this.isVerdictPending) this.schedule(WAITING_MS, true);
  }

  private get isVerdictPending(): boolean {
    const { events, openWrites, copies } = this.context;
    return events.hasPendingRemovals || openWrites.size > 0 || !copies.isEmpty;
  }

  private readCopies(): void {
    const { rescan } = this.backlog;
    const { copies } = this.context;
    const deadline = performance.now() + COPIES_MS;
    const waiting = rescan.length;
    while (copies.isDue && performance.now() < deadline) {
      copies.readNext(() => {
        while (rescan.length > waiting) rescan.pop()?.();
      });
      this.emit();
    }
  }

  private inspectQueued(deadline: number): void {
    const { rescan } = this.backlog;
    const checked = new Set<Root>();
    for (const { folder, name } of this.queue.entries()) {
      // Or the files of a folder that has just been replaced would seem deleted.
      if (!checked.has(folder.root)) this.roots.followPathsTo(folder.root.path);
      checked.add(folder.root);
      const waiting = rescan.length;
      folder.inspect(name);
      for (let n = 0; n < PROMPT_ENTRIES && rescan.length > waiting; n++) rescan.pop()?.();
      // At once, because every moment before a suspension may cost a file.
      this.batchDelay.noteInspection(this.emit(), this.isVerdictPending);
      if (performance.now() > deadline) return;
    }
  }

  private emit(): FileEvent[] {
    const events = this.context.copies.inOrder(this.context.events.take(), !this.closed);
    for (const event of events) {
      if (event.kind === 'file.deleted' && !event.recent)
        event.last_deletion_at = this.queue.lastDeletionAt();
    }
    if (events.length > 0) this.onEvents(events);
    return events;
  }
}
