import type { UserCaller } from '../access/callers';
import { auditAccount } from '../audit/audit';
import { badField } from '../http/refusal';
import { hashPassword, passwordMatches } from '../secrets/passwords';
import type { Services } from '../services';
import { updateUser } from './account';
import { limitAttempts } from './attempts';
import { endOtherSessions } from './sessions';

/** For changes that an unattended browser must not be enough for. */
export async function confirmPassword(
  services: Services,
  { account, actor }: UserCaller,
  field: string,
  password: string | undefined,
): Promise<void> {
  if (!password) throw badField(field, 'Required');
  const attempt = { secret: 'password', email: account.email, address: actor.address } as const;
  await limitAttempts(services, attempt, async () => {
    if (await passwordMatches(password, account.password_hash)) return;
    throw badField(field, 'That is not your current password');
  });
}

export async function changePassword(
  services: Services,
  caller: UserCaller,
  body: { current_password: string; new_password: string },
): Promise<void> {
  const { account, actor } = caller;
  await confirmPassword(services, caller, 'current_password', body.current_password);
  const password_hash = await hashPassword(body.new_password);
  await services.database.transaction(async (tx) => {
    await updateUser(tx, account.id, { password_hash });
    await endOtherSessions(tx, caller);
    const at = services.now();
    await auditAccount(tx, account.id, { action: 'account.password_changed', actor, at });
  });
}
