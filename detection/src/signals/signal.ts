import type { FindingProcess, TouchedFile } from '@redoubt/shared-contracts/findings';
import type { ContentProfile, TelemetryEvent } from '@redoubt/shared-contracts/telemetry';

export interface SignalKind {
  id: string;
  /** What each file that shows it adds to the score. */
  weight: number;
  /** Completes "3 files …". */
  phrase: string;
}

/** One damaged file, and the signals that it shows. */
export interface Evidence {
  at: number;
  file: TouchedFile;
  signals: SignalKind[];
  folder?: string;
  process?: FindingProcess;
  drill?: string;
}

/** Watches the events of one host for one kind of behaviour. */
export interface SignalSource {
  observe(event: TelemetryEvent): Evidence | undefined;
}

const TYPE_LOST: SignalKind = {
  id: 'file-type-lost',
  weight: 10,
  phrase: 'lost a recognisable file type',
};

/** The signal itself, and the loss of a type if there was one to lose. */
export function withTypeLoss(signal: SignalKind, before?: ContentProfile): SignalKind[] {
  return before && before.type !== 'data' ? [signal, TYPE_LOST] : [signal];
}
