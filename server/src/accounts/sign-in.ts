import type { Credentials, LoginAnswer } from '@redoubt/shared-contracts/auth';
import { auditAccount, type Actor } from '../audit/audit';
import { badField, Refusal } from '../http/refusal';
import { useUpCode, WRONG_CODE } from '../mfa/authenticator';
import { useUpRecoveryCode } from '../mfa/recovery-codes';
import { passwordMatches } from '../secrets/passwords';
import type { Services } from '../services';
import { after, MINUTE } from '../time';
import { actorFor, lockUser, presentUser, type UserRow } from './account';
import { limitAttempts } from './attempts';
import { findToken, issueToken, useUpToken } from './one-time-tokens';
import { sessionAnswer, startSession, type SignIn } from './sessions';

const CHALLENGE_LIFETIME = 5 * MINUTE;

type SecondFactor = { mfa_token: string } & ({ otp: string } | { code: string });

const wrongPassword = (): Refusal =>
  badField('password', 'The e-mail address or password is wrong');

const challengeEnded = (): Refusal =>
  new Refusal(400, 'mfa_token: This sign-in has expired. Enter your password again.', {
    field: 'mfa_token',
    code: 'challenge_expired',
  });

export async function signInWithPassword(
  services: Services,
  { email, password }: Credentials,
  address: string | null,
): Promise<LoginAnswer> {
  const { database, now } = services;
  const checked = await limitAttempts(
    services,
    { secret: 'password', email, address },
    async () => {
      const query = database.unscoped.selectFrom('users').selectAll().where('email', '=', email);
      const found = await query.executeTakeFirst();
      if ((await passwordMatches(password, found?.password_hash)) && found) return found;
      await recordFailure(services, found, { address, at: now(), method: 'password' });
      throw wrongPassword();
    },
  );
  if (!checked.verified) return withoutSession(services, checked, {});

  const outcome = await database.transaction(async (tx) => {
    // A sign-in that was under way must not outlive a change of password or MFA.
    const user = await lockUser(tx, checked.id);
    if (user.password_hash !== checked.password_hash) throw wrongPassword();
    if (!user.mfa_secret) return startSession(tx, user, { address, at: now(), method: 'password' });
    const expires_at = after(now(), CHALLENGE_LIFETIME);
    const mfa_token = await issueToken(tx, {
      purpose: 'mfa_challenge',
      user_id: user.id,
      expires_at,
    });
    return { user, mfa_token };
  });
  return 'mfa_token' in outcome
    ? withoutSession(services, outcome.user, { mfa_token: outcome.mfa_token })
    : sessionAnswer(services, outcome);
}

export async function signInWithSecondFactor(
  services: Services,
  given: SecondFactor,
  address: string | null,
): Promise<LoginAnswer> {
  const { database, now } = services;
  const challenge = await findToken(database.unscoped, 'mfa_challenge', given.mfa_token, now());
  if (!challenge) throw challengeEnded();
  const { id, email } = await database.unscoped
    .selectFrom('users')
    .select(['id', 'email'])
    .where('id', '=', challenge.user_id)
    .executeTakeFirstOrThrow();
  const signIn: SignIn = {
    address,
    at: now(),
    method: 'otp' in given ? 'authenticator' : 'recovery_code',
  };

  const session = await limitAttempts(services, { secret: 'code', email, address }, async () => {
    const outcome = await database.transaction(async (tx) => {
      const user = await lockUser(tx, id);
      const isRight =
        'otp' in given
          ? await useUpCode(services, tx, user, given.otp)
          : await useUpRecoveryCode(services, tx, user.id, given.code);
      if (!isRight) return { user };
      if (!(await useUpToken(tx, challenge))) throw challengeEnded();
      return { user, started: await startSession(tx, user, signIn) };
    });
    if (outcome.started) return outcome.started;
    await recordFailure(services, outcome.user, signIn);
    throw 'otp' in given
      ? badField('otp', WRONG_CODE)
      : badField('code', 'That recovery code is wrong, or has been used');
  });
  return sessionAnswer(services, session);
}

/** A password alone does not show which customers the user looks after. */
async function withoutSession(
  services: Services,
  user: UserRow,
  auth: LoginAnswer['auth'],
): Promise<LoginAnswer> {
  return {
    success: true,
    user: { ...(await presentUser(services, user)), organizations: [] },
    auth,
  };
}

async function recordFailure(
  { database }: Services,
  user: UserRow | undefined,
  { address, at, method }: SignIn,
): Promise<void> {
  // What was typed is not kept: people type passwords into the wrong box.
  const stranger: Actor = { kind: 'anonymous', id: null, name: 'Unknown account', address };
  const actor = user ? actorFor(user, address) : stranger;
  await database.transaction((tx) =>
    auditAccount(tx, user?.id, { action: 'login.failed', actor, at, after: { method } }),
  );
}
