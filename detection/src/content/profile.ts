import type { ContentProfile } from '@redoubt/shared-contracts/telemetry';
import { ENCRYPTED, formatOf } from './formats';
import { entropyOf, looksUniform } from './randomness';
import { readBase64, readText } from './text';

const BLOCK_BYTES = 4096;

export interface SampleRange {
  position: number;
  length: number;
}

/** The parts of a file that `profileContent` needs: its start and, if long, its middle and end. */
export function sampleRanges(size: number): SampleRange[] {
  if (size < 3 * BLOCK_BYTES) return [{ position: 0, length: Math.min(size, BLOCK_BYTES) }];
  const last = size - BLOCK_BYTES;
  return [0, Math.floor(last / 2), last].map((position) => ({ position, length: BLOCK_BYTES }));
}

export function profileContent(size: number, samples: readonly Uint8Array[]): ContentProfile {
  return { size, entropy: entropyOf(samples), ...classify(samples) };
}

function classify(samples: readonly Uint8Array[]): Pick<ContentProfile, 'type' | 'random'> {
  const [head] = samples;
  if (!head?.length) return { type: 'empty', random: false };

  const format = formatOf(head);
  if (format) return { type: format, random: format === ENCRYPTED };

  // A majority, so that a header or trailer around the ciphertext does not hide it.
  const mostlyUniform = samples.filter(looksUniform).length * 2 > samples.length;
  const text = readText(head);
  if (text === undefined) return { type: 'data', random: mostlyUniform };

  const decoded = readBase64(text);
  if (decoded && classify([decoded]).random) return { type: 'base64', random: true };
  return { type: 'text', random: false };
}
