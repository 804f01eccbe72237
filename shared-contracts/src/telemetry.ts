/**
 * What sensors and adapters tell the rules. Sources differ in what they know: folder watching sees
 * content but must guess the process, while shipped logs name the process and see no content. So
 * all but the act itself is optional, and a rule passes over events that lack what it needs.
 */
import type { FindingProcess } from './findings';

/** Facts about a file's bytes, never the bytes. */
export interface ContentProfile {
  size: number;
  /** A format known by its first bytes, such as `pdf`; else `empty`, `text` or `data`. */
  type: string;
  /** Bits per byte over the sampled parts, from 0 to 8. */
  entropy: number;
  /** Looks like ciphertext, bare or encoded as text. A known compressed format does not. */
  random: boolean;
}

interface Observation {
  /** Epoch milliseconds, by the endpoint's clock. */
  at: number;
  process?: FindingProcess;
  /** Names the registered drill that this is part of. */
  drill?: string;
}

interface FileObservation extends Observation {
  /** As the endpoint writes it, with either kind of separator. */
  path: string;
  /** The watched folder that holds the path. */
  folder?: string;
  /** What the path last held, leaving aside a moment of being empty. */
  before?: ContentProfile;
}

export interface FileWritten extends FileObservation {
  kind: 'file.created' | 'file.modified';
  after?: ContentProfile;
}

/** With `before` when the file took the place of another. */
export interface FileRenamed extends FileObservation {
  kind: 'file.renamed';
  previous_path: string;
  after?: ContentProfile;
}

export interface FileDeleted extends FileObservation {
  kind: 'file.deleted';
}

export type FileEvent = FileWritten | FileRenamed | FileDeleted;

export type TelemetryEvent = FileEvent;
