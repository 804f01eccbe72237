import type { FootprintChoices } from '@redoubt/shared-contracts/footprint';
import type { Member } from '@redoubt/shared-contracts/members';
import type { Role } from '@redoubt/shared-contracts/organizations';
import { useHost, useOrganization } from '@redoubt/shared-ui';
import { saveFile, usePendingChanges } from '@redoubt/shared-ui/workbench';
import { useReport } from '../use-report';
import type { MemberValues } from './MemberDialog';
import { nameOf } from './roles';
import { usersApi, usersOf } from './users-api';

/** A sign-in sends no push, and nor does the operator's command line. */
const KEPT_CURRENT = { pollingInterval: 30_000, refetchOnMountOrArgChange: true };

interface Members {
  source: { error?: unknown; refetch: () => unknown };
  rows: readonly Member[] | undefined;
  invite: (values: MemberValues) => Promise<Member>;
  changeRole: (member: Member, role: Role) => Promise<Member>;
  /** Past the cache. */
  reload: (member: Member) => Promise<Member | undefined>;
  resend: (member: Member) => Promise<Member>;
  resetMfa: (member: Member) => void;
  remove: (member: Member, choices?: FootprintChoices) => Promise<void>;
  exportAccess: () => void;
}

/** The organization's users and invitations, and optimistic changes to them. */
export function useMembers(): Members {
  const { request, notify } = useHost();
  const { entity_id: organization, name } = useOrganization();
  const source = usersApi.useMembersQuery(organization, KEPT_CURRENT);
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
    changeRole: (member, role) =>
      apply({ update: member.entity_id, fields: { role } }, changeRole({ member, role }).unwrap()),
    reload: async ({ entity_id }) =>
      (await request<Member[]>({ path: usersOf(organization) })).find(
        (each) => each.entity_id === entity_id,
      ),
    invite(values) {
      const unknownYet = {
        email_verified: false,
        mfa_enabled: false,
        last_sign_in: null,
        can_reset_mfa: false,
        revision: 0,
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
    async remove(member, footprint_choices) {
      await apply({ remove: member.entity_id }, remove({ member, footprint_choices }).unwrap());
      notify({ kind: 'success', message: `${nameOf(member)} was removed.` });
    },
    exportAccess() {
      request<Blob>({ path: `/organization/${organization}/access_export`, file: true }).then(
        (csv) => saveFile(`Access to ${name}.csv`, csv),
        console.warn,
      );
    },
  };
}
