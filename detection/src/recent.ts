/** A map that forgets its oldest entries, by age and by number, so that memory stays bounded. */
export class Recent<Value extends { at: number }> {
  private readonly entries = new Map<string, Value>();

  constructor(
    private readonly maxAgeMs: number,
    private readonly maxEntries: number,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  get(key: string, now: number): Value | undefined {
    const value = this.entries.get(key);
    return value && this.isCurrent(value, now) ? value : undefined;
  }

  values(now: number): Value[] {
    return [...this.entries.values()].filter((value) => this.isCurrent(value, now));
  }

  set(key: string, value: Value): void {
    this.entries.delete(key);
    this.entries.set(key, value);
    if (this.entries.size <= this.maxEntries) return;

    // A tenth goes at once, because finding a Map's first entry slows with each one deleted.
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= this.maxEntries * 0.9) break;
      this.entries.delete(oldest);
    }
  }

  delete(key: string): void {
    this.entries.delete(key);
  }

  private isCurrent(value: Value, now: number): boolean {
    return Math.abs(now - value.at) <= this.maxAgeMs;
  }
}
