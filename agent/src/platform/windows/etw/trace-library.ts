import { Failure } from '../../../failure';

/** In the system folder. Nothing at run time chooses another: tests change this in a copy of the bundle. */
export const TRACE_LIBRARY = 'advapi32.dll';

const KNOWN_ERRORS = new Map([
  [5, 'only an administrator may trace'],
  [1450, 'Windows has no trace session to spare'],
  [4201, 'its session was stopped'],
]);

/** For calls that return their error. */
export function check(call: string, code: number): void {
  if (code !== 0) throw new Failure(KNOWN_ERRORS.get(code) ?? `${call} failed with error ${code}`);
}
