/** The five entries of a session, shared by every tab. */
import type { User } from '@redoubt/shared-contracts/auth';
import type { LoginType } from '@redoubt/shared-contracts/host';
import { readJson, readText, storageKey, writeText } from '../core/storage';

const EXPIRY_MARGIN_MS = 5 * 60_000;
const ENTRIES = ['token', 'token_expiry', 'user_info', 'login_type', 'current_organization'];

export const NORMAL_LOGIN: LoginType = { type: 'normal', provider: 'signup' };
export const TOKEN_KEY = storageKey('token');

export function storedToken(): string | null {
  return readText('token');
}

export function storedUser(): User | null {
  return readJson<User>('user_info');
}

export function hasValidSession(): boolean {
  const expiresAt = Number(readText('token_expiry')) * 1000;
  return Boolean(storedToken() && storedUser() && expiresAt > Date.now() + EXPIRY_MARGIN_MS);
}

export function storedLoginType(): LoginType {
  return readJson<LoginType>('login_type') ?? NORMAL_LOGIN;
}

export function withoutToken({ access_token, access_token_expiry, ...user }: User): User {
  return user;
}

export function storeUser(user: User): void {
  writeText('user_info', JSON.stringify(withoutToken(user)));
}

export function storeExpiry(epochSeconds: number | undefined): void {
  writeText('token_expiry', String(epochSeconds));
}

export function storeSession(user: User, loginType: LoginType): void {
  storeUser(user);
  writeText('login_type', JSON.stringify(loginType));
  storeExpiry(user.access_token_expiry);
  // Last, because other tabs act when they see the token change.
  writeText('token', user.access_token ?? null);
}

/** The organization that a new tab starts in. An open tab has its own, in its URL. */
export function storedOrganization(): string | null {
  return readText('current_organization');
}

export function storeOrganization(id: string | null): void {
  writeText('current_organization', id);
}

export function clearSession(): void {
  for (const name of ENTRIES) writeText(name, null);
}
