import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import {
  REPORT_LIMITS,
  report as reportSchema,
  type Report,
  type ReportsBody,
} from '@redoubt/shared-contracts/agent-protocol';
import { z } from 'zod';
import { attempt, systemCause } from '../failure';
import {
  makePrivateFolder,
  readJson,
  UNFINISHED_SUFFIX,
  writeDurably,
  writeJson,
} from '../state/files';
import { unlessDiskFull } from '../state/overflow';
import { counted, warn } from '../terminal';

export const SPOOL_LIMITS = { reports: 20_000, bytes: 64 * 1024 * 1024 };

const BATCH_BYTES = REPORT_LIMITS.bytes / 4;
const DROPPED_FILE = 'dropped.json';
/** Place in the queue, stream, sequence number. */
const REPORT_FILE = /^(\d+)_([0-9a-f-]{36})_(\d+)\.json$/;

interface Entry {
  place: number;
  stream: string;
  seq: number;
  bytes: number;
  /** Held here when the disk would not take it. */
  unsaved?: Report;
}

/** Reports that the server has not acknowledged, one file each, oldest first. */
export class Spool {
  /** This start's stream. Reports left by earlier starts keep their own. */
  stream: string = randomUUID();
  private entries: Entry[];
  private lastSeq = 0;
  private droppedEver: number;

  constructor(
    private readonly folder: string,
    private readonly limits = SPOOL_LIMITS,
  ) {
    unlessDiskFull(() => makePrivateFolder(folder));
    const counter = z.object({ dropped_reports: z.int().min(0) });
    this.droppedEver = readJson(join(folder, DROPPED_FILE), counter)?.dropped_reports ?? 0;
    this.entries = fs.existsSync(folder) ? this.recover() : [];
  }

  get waiting(): number {
    return this.entries.length;
  }

  get dropped(): number {
    return this.droppedEver;
  }

  /** For when the server finds that this stream is in use on two machines, or was rolled back. */
  continueAs(stream: string): void {
    this.stream = stream;
    this.lastSeq = 0;
  }

  /** When full, the new report is the one dropped: the start of an attack tells the most. */
  add(kind: string, data: unknown): void {
    const report = { seq: this.lastSeq + 1, kind, data };
    const text = JSON.stringify(report);
    const bytes = Buffer.byteLength(text);
    const held = this.entries.reduce((sum, entry) => sum + entry.bytes, 0);
    // A long list of files must leave room for the next alert.
    const share = kind === 'damage' ? 1 / 2 : 1;
    if (this.waiting >= this.limits.reports * share || held + bytes > this.limits.bytes * share) {
      return this.countDropped(1, 'the spool is full');
    }

    this.lastSeq = report.seq;
    const place = (this.entries.at(-1)?.place ?? 0) + 1;
    const entry: Entry = { place, stream: this.stream, seq: report.seq, bytes };
    try {
      this.write(entry, text);
    } catch (error) {
      entry.unsaved = report;
      warn(`Cannot save a report in ${this.folder}: ${systemCause(error)}. It waits in memory.`);
    }
    this.entries.push(entry);
  }

  /** Tries the disk again for the reports that it would not take. Answers with how many are left. */
  saveFromMemory(): number {
    const inMemory = (): Entry[] => this.entries.filter(({ unsaved }) => unsaved);
    attempt(() => {
      for (const entry of inMemory()) {
        this.write(entry, JSON.stringify(entry.unsaved));
        delete entry.unsaved;
      }
    });
    return inMemory().length;
  }

  /** The oldest reports, all of one stream. They stay here until `forget`. */
  nextBatch(mostReports: number = REPORT_LIMITS.reports): ReportsBody | undefined {
    let batch: ReportsBody | undefined;
    let bytes = 0;
    for (const entry of [...this.entries]) {
      bytes += entry.bytes;
      if (batch && (entry.stream !== batch.stream || bytes > BATCH_BYTES)) break;
      const report = entry.unsaved ?? attempt(() => readJson(this.fileOf(entry), reportSchema));
      if (!report) {
        this.remove((other) => other === entry);
        this.countDropped(1, 'its file is damaged');
        continue;
      }
      batch ??= { stream: entry.stream, reports: [] };
      if (batch.reports.push(report) >= mostReports) break;
    }
    return batch;
  }

  /** Removes the reports of the stream up to and including this one. */
  forget(stream: string, seq: number): void {
    this.remove((entry) => entry.stream === stream && entry.seq <= seq);
  }

  countDropped(count: number, cause: string): void {
    this.droppedEver += count;
    warn(`Dropped ${counted(count, 'report')}: ${cause}.`);
    try {
      writeJson(join(this.folder, DROPPED_FILE), { dropped_reports: this.droppedEver });
    } catch {
      // The count still reaches the server from memory, with the next poll.
    }
  }

  private write(entry: Entry, text: string): void {
    makePrivateFolder(this.folder);
    writeDurably(this.fileOf(entry), text);
  }

  private remove(isDone: (entry: Entry) => boolean): void {
    const done = this.entries.filter(isDone);
    this.entries = this.entries.filter((entry) => !isDone(entry));
    try {
      for (const entry of done) fs.rmSync(this.fileOf(entry), { force: true });
    } catch {
      // The next start sends them again, and the server knows them by their numbers.
    }
  }

  private fileOf({ place, stream, seq }: Entry): string {
    return join(this.folder, `${place}_${stream}_${seq}.json`);
  }

  private recover(): Entry[] {
    const entries: Entry[] = [];
    for (const name of fs.readdirSync(this.folder)) {
      const finished = name.replace(UNFINISHED_SUFFIX, '');
      const [, place, stream, seq] = REPORT_FILE.exec(finished) ?? [];
      if (!stream) continue;
      // A write that a crash interrupted may be whole. If not, it is counted when its turn comes.
      const file = join(this.folder, finished);
      if (name !== finished) fs.renameSync(join(this.folder, name), file);
      entries.push({
        place: Number(place),
        stream,
        seq: Number(seq),
        bytes: fs.statSync(file).size,
      });
    }
    return entries.sort((a, b) => a.place - b.place);
  }
}
