import type { Member } from '@redoubt/shared-contracts/members';
import { useHost, useOrganization } from '@redoubt/shared-ui';
import { saveFile, usePendingChanges } from '@redoubt/shared-ui/workbench';
import { useReport } from '../use-report';
import type { MemberValues } from './MemberDialog';
import { nameOf } from './roles';
import { usersApi } from './users-api';

interface Members {
  source: { error?: unknown; refetch: () => unknown };
  rows: readonly Member[] | undefined;
  /** Invites, or changes the role of `member`. */
  save: (values: MemberValues, member?: Member) => Promise<Member>;
  resend: (member: Member) => Promise<Member>;
  resetMfa: (member: Member) => void;
  remove: (member: Member, revokeFootprint: boolean) => void;
  exportAccess: () => void;
}

/** The organization's users and invitations, and optimistic changes to them. */
export function useMembers(): Members {
  const { request } = useHost();
  const { entity_id: organization, name } = useOrganization();
  const source = usersApi.useMembersQuery(organization, { refetchOnMountOrArgChange: true });
  const { rows, apply } = usePendingChanges<Member>(source);
  const [invite] = usersApi.useInviteMutation();
  const [changeRole] = usersApi.useChangeRoleMutation();
  const [resend] = usersApi.useResendMutation();
  const [resetMfa] = usersApi.useResetMfaMutation();
  const [remove] = usersApi.useRemoveMutation();
  const report = useReport();

  return {
    source,
    rows,
    save(values, member) {
      const { role } = values;
      if (member)
        return apply(
          { update: member.entity_id, fields: { role } },
          changeRole({ member, role }).unwrap(),
        );
      const unknownYet = {
        email_verified: false,
        mfa_enabled: false,
        last_sign_in: null,
        can_reset_mfa: false,
      };
      return apply(
        { create: { ...values, ...unknownYet, organization_id: organization, status: 'invited' } },
        invite({ organization, ...values }).unwrap(),
      );
    },
    resend: (member) => resend(member).unwrap(),
    resetMfa: (member) =>
      report(
        apply(
          { update: member.entity_id, fields: { mfa_enabled: false } },
          resetMfa(member).unwrap(),
        ),
        `The MFA of ${nameOf(member)} was reset.`,
      ),
    remove: (member, revoke_footprint) =>
      report(
        apply({ remove: member.entity_id }, remove({ member, revoke_footprint }).unwrap()),
        `${nameOf(member)} was removed.`,
      ),
    exportAccess() {
      request<Blob>({ path: `/organization/${organization}/access_export`, file: true }).then(
        (csv) => saveFile(`Access to ${name}.csv`, csv),
        console.warn,
      );
    },
  };
}
