const LAYOUT_CONTROLS = new Set([0x09, 0x0a, 0x0c, 0x0d, 0x1b]);

/** Below this, a long word is too easily mistaken for base64, unless it ends in padding. */
const FEWEST_UNPADDED_CHARACTERS = 40;

/** The block as UTF-8 text, if it is that. It may end in the middle of a character. */
export function readText(block: Uint8Array): string | undefined {
  if (block.some((byte) => byte < 0x20 && !LAYOUT_CONTROLS.has(byte))) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(block, { stream: true });
  } catch {
    return undefined;
  }
}

/** The bytes that the text encodes, if it is the start of base64 as encoders lay it out. */
export function readBase64(text: string): Uint8Array | undefined {
  const lines = text.trimEnd().split(/\r?\n/);
  const width = lines[0]?.length ?? 0;
  const wrappedEvenly = width >= 60 && lines.slice(0, -1).every((line) => line.length === width);
  if (lines.length > 1 && !wrappedEvenly) return undefined;

  const encoded = lines.join('');
  if (!/^[A-Za-z0-9+/]+={0,2}$/.test(encoded)) return undefined;
  if (encoded.length < FEWEST_UNPADDED_CHARACTERS && !encoded.endsWith('=')) return undefined;
  // Hashes in hexadecimal use the same alphabet, but one letter case.
  if (!/[a-z]/.test(encoded) || !/[A-Z]/.test(encoded)) return undefined;

  const wholeGroups = encoded.slice(0, encoded.length - (encoded.length % 4));
  return Uint8Array.from(atob(wholeGroups), (character) => character.charCodeAt(0));
}
