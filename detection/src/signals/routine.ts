import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { looksHarmed } from '../content/damage';
import { hasUnfamiliarExtension, isArchive, isDocument } from '../files/kinds';
import { extensionOf } from '../files/names';
import { NOTE_EXTENSIONS } from './notes';

/**
 * Whether the event is a write that no signal has a use for, such as a compiler's or a database's.
 * A sensor need not work out whom it counts against, nor hurry to the next.
 */
export function isRoutine(event: FileEvent): boolean {
  if (event.kind !== 'file.created' && event.kind !== 'file.modified') return false;
  const { path, before, after } = event;
  if (!after || looksHarmed(before, after)) return false;
  if (isDocument(path) || isArchive(path) || hasUnfamiliarExtension(path)) return false;
  return !(after.type === 'text' && NOTE_EXTENSIONS.has(extensionOf(path)));
}
