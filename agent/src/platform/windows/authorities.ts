import { X509Certificate } from 'node:crypto';
import { attempt } from '../../failure';
import { koffi, systemFunction } from './native';

const SYSTEM_STORE = 10;
/** The machine's store, with what Group Policy adds; it must exist, and is only read. */
const MACHINE_READ_ONLY = 0x20000 | 0x4000 | 0x8000;
/** In a CERT_CONTEXT. */
const OFFSETS = { bytes: 8, size: 16 };

const openStore = systemFunction<
  (provider: number, encoding: 0, keys: 0, flags: number, name: string) => number
>('crypt32.dll', 'intptr_t CertOpenStore(intptr_t, uint32_t, intptr_t, uint32_t, str16)');
/** It frees the one before. */
const nextCertificate = systemFunction<(store: number, previous: bigint | null) => bigint | null>(
  'crypt32.dll',
  'void *CertEnumCertificatesInStore(intptr_t, void *)',
);
const closeStore = systemFunction<(store: number, flags: 0) => number>(
  'crypt32.dll',
  'int CertCloseStore(intptr_t, uint32_t)',
);

function certificatesIn(name: string): string[] {
  const store = openStore(SYSTEM_STORE, 0, 0, MACHINE_READ_ONLY, name);
  if (!store) return [];
  const found: string[] = [];
  for (let each = nextCertificate(store, null); each; each = nextCertificate(store, each)) {
    const size = koffi.decode(each, OFFSETS.size, 'uint32_t') as number;
    const bytes = koffi.decode(
      koffi.decode(each, OFFSETS.bytes, 'void *'),
      'uint8_t',
      size,
    ) as Uint8Array;
    const pem = attempt(() => new X509Certificate(bytes).toString());
    if (pem) found.push(pem);
  }
  closeStore(store, 0);
  return found;
}

/** The machine's trusted roots as PEM, without those that it lists as untrusted. */
export function trustedAuthorities(): string[] {
  const untrusted = new Set(certificatesIn('Disallowed'));
  return certificatesIn('Root').filter((pem) => !untrusted.has(pem));
}
