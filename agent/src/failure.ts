import { getSystemErrorMap } from 'node:util';

/** Something the user can put right. Its message names the cause and the cure, on one line. */
export class Failure extends Error {}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** "permission denied" for EACCES, without the call and path that Node adds. */
export function systemCause(error: unknown): string {
  const code = errorCode(error);
  const known = [...getSystemErrorMap().values()].find(([name]) => name === code);
  return known?.[1] ?? (error instanceof Error ? error.message.trim() : String(error));
}

/** For what may fail in the ordinary course of things, where the cause changes nothing. */
export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
