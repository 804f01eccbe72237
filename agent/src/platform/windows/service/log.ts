import fs from 'node:fs';
import { attempt } from '../../../failure';

const MAX_BYTES = 5 * 2 ** 20;

/** A file and the one before it. A line that cannot be written is dropped: the agent matters more. */
export class BoundedLog {
  constructor(
    private readonly path: string,
    private readonly maxBytes = MAX_BYTES,
  ) {}

  write(line: string): void {
    const text = `${new Date().toISOString()} ${line}\r\n`;
    attempt(() => {
      const size = fs.statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
      if (size > 0 && size + Buffer.byteLength(text) > this.maxBytes) this.startAnew();
      fs.appendFileSync(this.path, text);
    });
  }

  private startAnew(): void {
    try {
      fs.renameSync(this.path, `${this.path}.1`);
    } catch {
      // A viewer that has it open may allow writing and no renaming.
      fs.copyFileSync(this.path, `${this.path}.1`);
      fs.truncateSync(this.path);
    }
  }
}
