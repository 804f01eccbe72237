/**
 * Where this tab is heading once sign-in, the terms and MFA are done. It is kept in the tab's own
 * storage, which outlasts a visit to an identity provider, and never in a URL, which a stranger
 * could write.
 */
import { readText, writeText } from '../storage';

const NAME = 'destination';

export function destination(): string | null {
  return readText(NAME, sessionStorage);
}

export function setDestination(path: string | null): void {
  // Two slashes would name another host, also with a tab between them, which browsers drop.
  writeText(NAME, path && path.replace(/^[/\\\s]*/, '/'), sessionStorage);
}

/** Sets the destination unless a link has already given one. */
export function aimAt(path: string): void {
  if (!destination()) setDestination(path);
}
