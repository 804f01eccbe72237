import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { hasUnfamiliarExtension, isByProduct } from '../files/kinds';
import { extensionOf } from '../files/names';
import { RULES, SIGNALS } from './catalogue';
import { originOf, touchedFile, type Evidence } from './signal';

/** A file of a familiar kind gets an extension that ordinary work does not give. */
export function renamedToNewExtension(event: FileEvent): Evidence | undefined {
  if (event.kind !== 'file.renamed') return undefined;
  const { path, previous_path, after } = event;
  const original = { ...event, path: previous_path, before: after };
  const wasFamiliar =
    /^[a-z]/.test(extensionOf(previous_path)) || extensionOf(previous_path) === '7z';
  if (!wasFamiliar || hasUnfamiliarExtension(previous_path) || isByProduct(original))
    return undefined;
  // Dropping the suffix of a temporary name adds no extension.
  if (!hasUnfamiliarExtension(path) || previous_path.startsWith(`${path}.`)) return undefined;
  return {
    ...originOf(event),
    subject: previous_path,
    rule: RULES.extortion,
    signals: [SIGNALS.renamed],
    file: { ...touchedFile(original, 'renamed', after), new_path: path },
  };
}
