import { hash, verify } from '@node-rs/argon2';

/** Argon2id, the library's default, at 19 MiB and two passes. */
const COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

/** Normalised, because keyboards and systems compose the same letters in different ways. */
export function hashPassword(password: string): Promise<string> {
  return hash(password.normalize('NFKC'), COST);
}

/** Takes as long without a hash as with one, so that timing does not tell which accounts exist. */
export async function passwordMatches(password: string, stored?: string | null): Promise<boolean> {
  if (stored) return verify(stored, password.normalize('NFKC'));
  await hashPassword(password);
  return false;
}
