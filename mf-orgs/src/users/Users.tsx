import { ArrowDownloadRegular } from '@fluentui/react-icons/svg/arrow-download';
import { PeopleRegular } from '@fluentui/react-icons/svg/people';
import { PersonAddRegular } from '@fluentui/react-icons/svg/person-add';
import type { Member } from '@redoubt/shared-contracts/members';
import {
  Button,
  Caption,
  EmptyState,
  ignoreReportedError,
  useHost,
  useOrganization,
} from '@redoubt/shared-ui';
import {
  ConfirmDialog,
  DataTable,
  FilterBar,
  localPage,
  MenuItem,
  Page,
  Pager,
  plural,
  RowMenu,
  useList,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { UserTabs } from '../tabs';
import { useEditor, type Saver } from '../use-editor';
import { InvitationLinks } from './InvitationLinks';
import { InviteListDialog } from './InviteListDialog';
import { BLANK_MEMBER, MemberDialog, valuesOf, type MemberValues } from './MemberDialog';
import { RemoveDialog } from './RemoveDialog';
import { limitInWords, useCustomers } from './customers';
import { nameOf, roleLabel, ROLES } from './roles';
import { UndeliveredInvitations } from './UndeliveredInvitations';
import { useMembers } from './use-members';
import { MEMBER_STATES, stateOf, userColumns } from './user-columns';

const FILTERS: Filter[] = [
  {
    type: 'select',
    key: 'role',
    label: 'Role',
    options: ROLES.map(({ value, label }) => ({ value, label })),
  },
  {
    type: 'select',
    key: 'status',
    label: 'Status',
    options: Object.entries(MEMBER_STATES).map(([value, { children }]) => ({
      value,
      label: children,
    })),
  },
];

type OpenDialog = { kind: 'list' } | { kind: 'removal' | 'mfa'; member: Member };

export function Users(): ReactElement {
  const { config, notify } = useHost();
  const { name, role, is_managed, is_limited, managed_by_name } = useOrganization();
  const list = useList({ by: 'name', descending: false }, FILTERS);
  const members = useMembers();
  const customers = useCustomers();
  const limitOf = (row: Member): string =>
    customers ? limitInWords(row.customers, customers) : '';
  const editor = useEditor<Member, MemberValues>();
  const [dialog, setDialog] = useState<OpenDialog | null>(null);
  const [linksToShare, setLinksToShare] = useState<Member[]>([]);
  const close = (): void => setDialog(null);
  const { rows, total } = localPage(members.rows, list, {
    searchIn: (row) => [nameOf(row), row.email, limitOf(row)],
    filterBy: { role: (row) => row.role, status: stateOf },
    sortBy: {
      name: nameOf,
      email: (row) => row.email,
      role: (row) => row.role,
      customers: (row) => row.customers?.length ?? Number.MAX_SAFE_INTEGER,
      status: stateOf,
      mfa: (row) => Number(row.mfa_enabled),
      last_sign_in: (row) => row.last_sign_in,
    },
  });

  function offerLinks(invited: Member[]): void {
    if (config.mail_delivery === 'outbox') setLinksToShare((others) => [...others, ...invited]);
  }

  function sent(member: Member): void {
    notify({ kind: 'success', message: `An invitation is being sent to ${member.email}.` });
    offerLinks([member]);
  }

  const saver: Saver<Member, MemberValues> = {
    valuesOf,
    describe: (member) => ({ Role: roleLabel(member.role), Customers: limitOf(member) }),
    reload: members.reload,
    create: (values) => members.invite(values).then(sent),
    async update(changed, member) {
      const saved = await members.changeRole(member, changed);
      const reach = saved.customers ? plural(saved.customers.length, 'customer') : 'all customers';
      const role = customers ? `${saved.role}, for ${reach}` : saved.role;
      notify({ kind: 'success', message: `The role of ${nameOf(saved)} is now ${role}.` });
    },
  };

  const columns = userColumns(
    customers,
    (member) =>
      role === 'admin' && (
        <RowMenu name={nameOf(member)}>
          <MenuItem onClick={() => editor.open({ row: member, values: valuesOf(member) })}>
            {customers ? 'Change role or customers' : 'Change role'}
          </MenuItem>
          {member.status !== 'active' && (
            <MenuItem onClick={() => void members.resend(member).then(sent, ignoreReportedError)}>
              Resend the invitation
            </MenuItem>
          )}
          {member.mfa_enabled && (
            <MenuItem
              disabled={!member.can_reset_mfa}
              subText={member.can_reset_mfa ? undefined : 'Not yours to reset'}
              onClick={() => setDialog({ kind: 'mfa', member })}
            >
              Reset MFA
            </MenuItem>
          )}
          <MenuItem onClick={() => setDialog({ kind: 'removal', member })}>Remove</MenuItem>
        </RowMenu>
      ),
  );
  const actions = role === 'admin' && (
    <>
      <Button icon={<ArrowDownloadRegular />} onClick={members.exportAccess}>
        Export access
      </Button>
      <Button onClick={() => setDialog({ kind: 'list' })}>Invite a list</Button>
      <Button
        appearance="primary"
        icon={<PersonAddRegular />}
        onClick={() => editor.open({ values: BLANK_MEMBER })}
      >
        Invite
      </Button>
    </>
  );
  const empty = (
    <EmptyState icon={<PeopleRegular />} title={`${name} has no users of its own`}>
      Invite the people who should see its alerts.
    </EmptyState>
  );

  return (
    <Page title="Users" summary={<UserTabs />} actions={actions}>
      <FilterBar list={list} searchLabel="Search users">
        {is_managed && (
          <Caption>The staff of {managed_by_name ?? 'its provider'} also have access.</Caption>
        )}
        {is_limited && (
          <Caption>You are limited to chosen customers, and only those are named here.</Caption>
        )}
      </FilterBar>
      <UndeliveredInvitations members={members.rows} />
      <DataTable
        label="Users"
        columns={columns}
        rows={rows}
        source={members.source}
        list={list}
        empty={empty}
      />
      <Pager list={list} total={total} />
      {editor.show(MemberDialog, saver)}
      {dialog?.kind === 'list' && <InviteListDialog onInvited={offerLinks} onClose={close} />}
      {dialog?.kind === 'removal' && (
        <RemoveDialog
          member={dialog.member}
          onConfirm={(choices) => members.remove(dialog.member, choices)}
          onClose={close}
        />
      )}
      {dialog?.kind === 'mfa' && (
        <ConfirmDialog
          title={`Reset the MFA of ${nameOf(dialog.member)}?`}
          confirmLabel="Reset MFA"
          onConfirm={() => members.resetMfa(dialog.member)}
          onClose={close}
        >
          <p>
            The authenticator and recovery codes of {dialog.member.email} stop working, and their
            sessions end. Make sure that it is really they who asked.
          </p>
        </ConfirmDialog>
      )}
      {linksToShare.length > 0 && !dialog && !editor.isOpen && (
        <InvitationLinks members={linksToShare} onClose={() => setLinksToShare([])} />
      )}
    </Page>
  );
}
