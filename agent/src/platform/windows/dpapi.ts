/** Encrypts with a key that Windows keeps, so a copied file is of no use on another machine. */
import { koffi, localFree, systemFunction } from './native';
import { systemFailure } from './system-error';

const UI_FORBIDDEN = 0x1;
const LOCAL_MACHINE = 0x4;

const BLOB = koffi.struct('DATA_BLOB', { size: 'uint32_t', data: 'void *' });
interface Blob<Data> {
  size: number;
  data: Data;
}
type Output = Blob<bigint | null>;
type Crypt = (
  input: Blob<Buffer>,
  name: null,
  entropy: null,
  reserved: null,
  prompt: null,
  flags: number,
  output: Output,
) => number;

const parameters = `(${BLOB.name} *, void *, void *, void *, void *, uint32_t, _Out_ ${BLOB.name} *)`;
const protectData = systemFunction<Crypt>('crypt32.dll', `int CryptProtectData${parameters}`);
const unprotectData = systemFunction<Crypt>('crypt32.dll', `int CryptUnprotectData${parameters}`);

function through(crypt: Crypt, data: Buffer, flags: number): Buffer | undefined {
  const output: Output = { size: 0, data: null };
  if (!crypt({ size: data.length, data }, null, null, null, null, flags, output)) return undefined;
  const bytes = Buffer.from(koffi.decode(output.data, 'uint8_t', output.size) as Uint8Array);
  localFree(output.data);
  return bytes;
}

/** Any user of the machine can decrypt what is protected for it, so the folder's access list still matters. */
export function protect(data: Buffer, scope: 'machine' | 'user'): Buffer {
  const sealed = through(
    protectData,
    data,
    UI_FORBIDDEN | (scope === 'machine' ? LOCAL_MACHINE : 0),
  );
  if (!sealed) throw systemFailure('Cannot encrypt the credential');
  return sealed;
}

export function unprotect(sealed: Buffer): Buffer | undefined {
  return through(unprotectData, sealed, UI_FORBIDDEN);
}
