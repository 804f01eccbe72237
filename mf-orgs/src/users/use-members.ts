import type { FootprintChoices } from '@redoubt/shared-contracts/footprint';
import type { Member } from '@redoubt/shared-contracts/members';
import { useApi, useHost, useOrganization } from '@redoubt/shared-ui';
import { useChange, useDownload, usePendingChanges, useRead } from '@redoubt/shared-ui/workbench';
import { useSuccessToast } from '../use-success-toast';
import type { MemberValues } from './MemberDialog';
import { nameOf } from './roles';

/** A sign-in sends no push, and nor does the operator's command line. */
const POLL_MS = 30_000;

interface Members {
  source: { error?: unknown; refetch: () => unknown };
  rows: readonly Member[] | undefined;
  invite: (values: MemberValues) => Promise<Member>;
  changeRole: (
    member: Member,
    fields: Partial<Pick<Member, 'role' | 'customers'>>,
  ) => Promise<Member>;
  /** Bypasses the cache. */
  reload: (member: Member) => Promise<Member | undefined>;
  resend: (member: Member) => Promise<Member>;
  resetMfa: (member: Member) => void;
  remove: (member: Member, choices?: FootprintChoices) => Promise<void>;
  exportAccess: () => void;
}

/** The organization's users and invitations, and optimistic changes to them. */
export function useMembers(): Members {
  const { notify } = useHost();
  const api = useApi();
  const change = useChange('user');
  const download = useDownload();
  const { entity_id: organization, name } = useOrganization();
  const params = { id: organization };
  const users = { path: '/organization/{id}/user', params } as const;
  const source = useRead(users, ['user'], { everyMs: POLL_MS });
  const { rows, apply } = usePendingChanges<Member>(source);
  const toastOnSuccess = useSuccessToast();

  return {
    source,
    rows,
    changeRole: ({ entity_id, revision }, fields) =>
      apply(
        { update: entity_id, fields },
        change({ ...users, method: 'PUT', body: { user_id: entity_id, ...fields, revision } }),
      ),
    reload: async ({ entity_id }) =>
      (await api(users)).find((each) => each.entity_id === entity_id),
    invite(values) {
      const placeholders = {
        email_verified: false,
        mfa_enabled: false,
        last_sign_in: null,
        can_reset_mfa: false,
        revision: 0,
      };
      return apply(
        {
          create: { ...values, ...placeholders, organization_id: organization, status: 'invited' },
        },
        change({ ...users, body: values }),
      );
    },
    resend: ({ entity_id }) =>
      change({ path: '/organization/{id}/user/resend', params, body: { user_id: entity_id } }),
    resetMfa: (member) =>
      toastOnSuccess(
        apply(
          { update: member.entity_id, fields: { mfa_enabled: false } },
          change({
            path: '/organization/{id}/user/reset_mfa',
            params,
            body: { user_id: member.entity_id },
          }),
        ),
        `The MFA of ${nameOf(member)} was reset.`,
      ),
    async remove(member, footprint_choices) {
      const body = { user_id: member.entity_id, footprint_choices };
      await apply({ remove: member.entity_id }, change({ ...users, method: 'DELETE', body }));
      notify({ kind: 'success', message: `${nameOf(member)} was removed.` });
    },
    exportAccess: () =>
      download.start(`Access to ${name}.csv`, {
        path: '/organization/{id}/access_export',
        params,
        file: true,
      }),
  };
}
