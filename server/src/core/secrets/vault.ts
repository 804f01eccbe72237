import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

/** What is signed for these is stored, or is held by others, so it must outlast a rotation. */
const LASTING_PURPOSES = ['recovery code', 'logout', 'credential of a cloned agent'] as const;
type LastingPurpose = (typeof LASTING_PURPOSES)[number];

/** Of one data key, in hex. They open nothing that it sealed. */
export type SigningKeys = Partial<Record<LastingPurpose, string>>;

export interface Vault {
  /**
   * The context, such as a user's id, keeps a sealed value from being moved to another row.
   * Wherever the result is stored must be listed in `SEALED_COLUMNS`.
   */
  seal: (text: string, context: string) => string;
  open: (sealed: string, context: string) => string;
  /** Undefined where the value is damaged, or was sealed with another key. */
  tryOpen: (sealed: string, context: string) => string | undefined;
  sign: (
    text: string,
    purpose: LastingPurpose | 'live subscription' | 'configuration plan',
  ) => string;
  /** What `sign` gives now, and what it gave before each rotation. */
  signatures: (text: string, purpose: LastingPurpose) => string[];
  /** What the next data key's vault needs for `signatures`. */
  signingKeys: () => SigningKeys[];
}

const SEALED = 'v1';

export const randomKey = (): string => randomBytes(32).toString('hex');

const hmac = (key: Buffer, text: string): string =>
  createHmac('sha256', key).update(text).digest('hex');

export function createVault(secret: string, retired: SigningKeys[] = []): Vault {
  const derive = (use: string): Buffer => Buffer.from(hkdfSync('sha256', secret, '', use, 32));
  const key = derive('seal');
  const vault: Vault = {
    seal(text, context) {
      const nonce = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(context));
      const body = Buffer.concat([cipher.update(text), cipher.final(), cipher.getAuthTag()]);
      return [SEALED, nonce.toString('base64url'), body.toString('base64url')].join('.');
    },
    open(sealed, context) {
      const [format, nonce = '', encoded = ''] = sealed.split('.');
      if (format !== SEALED) throw new Error('A sealed value has an unknown format');
      const body = Buffer.from(encoded, 'base64url');
      const cipher = createDecipheriv('aes-256-gcm', key, Buffer.from(nonce, 'base64url'), {
        authTagLength: 16,
      });
      cipher.setAAD(Buffer.from(context)).setAuthTag(body.subarray(-16));
      return Buffer.concat([cipher.update(body.subarray(0, -16)), cipher.final()]).toString();
    },
    tryOpen(sealed, context) {
      try {
        return vault.open(sealed, context);
      } catch {
        return undefined;
      }
    },
    sign: (text, purpose) => hmac(derive(`sign ${purpose}`), text),
    signatures: (text, purpose) => [
      vault.sign(text, purpose),
      ...retired
        .flatMap((keys) => keys[purpose] ?? [])
        .map((hex) => hmac(Buffer.from(hex, 'hex'), text)),
    ],
    signingKeys: () => [
      Object.fromEntries(
        LASTING_PURPOSES.map((purpose) => [purpose, derive(`sign ${purpose}`).toString('hex')]),
      ),
      ...retired,
    ],
  };
  return vault;
}
