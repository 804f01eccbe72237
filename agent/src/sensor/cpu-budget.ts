/** The share of one core that the agent may use before it puts work off. */
const CORE_SHARE = 0.2;
/** What it may use at once after a quiet spell. */
const BURST_MS = 1000;

/** A token bucket of the whole process's CPU time. */
export class CpuBudget {
  private leftMs = BURST_MS;
  private last = { at: performance.now(), usedMs: usedMs() };

  get isSpent(): boolean {
    return this.leftMs <= 0;
  }

  /** Work that could not wait may overdraw it, but by no more than one burst. */
  update(): void {
    const now = { at: performance.now(), usedMs: usedMs() };
    const earnedMs = (now.at - this.last.at) * CORE_SHARE - (now.usedMs - this.last.usedMs);
    this.leftMs = Math.max(-BURST_MS, Math.min(BURST_MS, this.leftMs + earnedMs));
    this.last = now;
  }
}

function usedMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
