import { z } from 'zod';

/** An address as people type it: any letter case, with or without spaces around it. */
export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@<>,;:"()]+@[^\s@<>,;:"()]+$/u, 'Enter an address such as name@example.com');

export const optionalEmail = z.union([z.string().trim().length(0), email], {
  error: 'Enter an address such as name@example.com',
});

export const newPassword = z.string().min(8, 'Min 8 characters').max(1024);

export const existingPassword = z.string().min(1).max(1024);

/** An authenticator code, with or without the space that apps show in it. */
export const oneTimeCode = z
  .string()
  .overwrite((code) => code.normalize('NFKC').replace(/[\s-]/gu, ''))
  .regex(/^\d{6}$/, 'Enter the 6 digits from your authenticator');

export const optionalName = z.string().trim().max(200);

export const name = optionalName.min(1);

export const secretToken = z.string().min(1).max(500);

/** Of something that two people may edit at once. It changes whenever the thing does. */
export const revision = z.int();

export const expectedRevision = revision
  .optional()
  .describe('As it was read. If it has changed since, the answer is 409');

/** @deprecated Use `expectedRevision`. */
export const seenRevision: typeof expectedRevision = expectedRevision;

export function wholeNumber({ least, most }: { least: number; most: number }): z.ZodInt {
  const error = `Enter a whole number from ${least} to ${most}`;
  return z.int({ error }).min(least, error).max(most, error);
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const timeZone = z
  .string()
  .max(100)
  .refine(isTimeZone, 'Expected a zone such as Asia/Kolkata');
