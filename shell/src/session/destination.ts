/**
 * The page to open once sign-in, the terms and MFA are done. It is kept in `sessionStorage`, which
 * survives a visit to an identity provider, and never in a URL, which an attacker could supply.
 */
import { readText, writeText } from '../core/storage';

const NAME = 'destination';
const LAST_PAGE = 'last_page';

export function destination(): string | null {
  return readText(NAME, sessionStorage);
}

export function setDestination(path: string | null): void {
  // Two slashes would name another host, also with a tab between them, which browsers drop.
  writeText(NAME, path && path.replace(/^[/\\\s]*/, '/'), sessionStorage);
}

/** The page from which the user is sent to a step that comes first. */
export function rememberWantedPage(pathname: string, search: string): void {
  if (pathname !== '/' && pathname !== '/terms') setDestination(pathname + search);
}

/** Sets the destination unless a link has already given one. */
export function setDefaultDestination(path: string): void {
  if (!destination()) setDestination(path);
}

export function rememberPage(userId: string, path: string): void {
  writeText(LAST_PAGE, `${userId} ${path}`, sessionStorage);
}

/** Whether the tab is on `path` only because another user's session ended there. */
export function isAnotherUsersPage(userId: string, path: string): boolean {
  const [lastUser, lastPath] = readText(LAST_PAGE, sessionStorage)?.split(' ') ?? [];
  return lastUser !== userId && lastPath === path && path !== '/organizations';
}
