import { randomUUID } from 'node:crypto';
import type { LoginAnswer } from '@redoubt/shared-contracts/auth';
import type { UserCaller } from '../access/callers';
import { auditAccount } from '../audit/audit';
import type { Queries } from '../database/database';
import { digest, newToken } from '../secrets/tokens';
import type { Services } from '../services';
import { after, HOUR, SECOND } from '../time';
import { actorFor, presentUser, type UserRow } from './account';

const SESSION_LIFETIME = 12 * HOUR;

export interface NewSession {
  user: UserRow;
  token: string;
  expiresAt: Date;
}

export interface SignIn {
  address: string | null;
  at: Date;
  /** The last thing that the user proved. */
  method: 'setup' | 'password' | 'authenticator' | 'recovery_code';
}

export async function startSession(
  tx: Queries,
  user: UserRow,
  { address, at, method }: SignIn,
): Promise<NewSession> {
  const token = newToken('session');
  const expiresAt = after(at, SESSION_LIFETIME);
  await tx
    .insertInto('sessions')
    .values({
      id: randomUUID(),
      user_id: user.id,
      token_hash: digest(token),
      ip_address: address,
      created_at: at,
      expires_at: expiresAt,
    })
    .execute();
  const actor = actorFor(user, address);
  await auditAccount(tx, user.id, { action: 'login.succeeded', actor, at, after: { method } });
  return { user, token, expiresAt };
}

export async function sessionAnswer(services: Services, session: NewSession): Promise<LoginAnswer> {
  const auth = {
    access_token: session.token,
    access_token_expiry: Math.floor(session.expiresAt.getTime() / SECOND),
  };
  return { success: true, user: { ...(await presentUser(services, session.user)), ...auth }, auth };
}

export async function endSession({ database, now }: Services, caller: UserCaller): Promise<void> {
  const { account, actor, sessionId } = caller;
  await database.transaction(async (tx) => {
    await tx.deleteFrom('sessions').where('id', '=', sessionId).execute();
    await auditAccount(tx, account.id, { action: 'login.ended', actor, at: now() });
  });
}

/** Sign-ins that are waiting for their second factor end too. */
export async function endOtherSessions(tx: Queries, caller: UserCaller): Promise<void> {
  const { account, sessionId } = caller;
  await tx
    .deleteFrom('sessions')
    .where('user_id', '=', account.id)
    .where('id', '!=', sessionId)
    .execute();
  await tx.deleteFrom('one_time_tokens').where('user_id', '=', account.id).execute();
}
