import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { ClockDismissRegular } from '@fluentui/react-icons/svg/clock-dismiss';
import { FilterRegular } from '@fluentui/react-icons/svg/filter';
import { MailRegular } from '@fluentui/react-icons/svg/mail';
import { MailWarningRegular } from '@fluentui/react-icons/svg/mail-warning';
import type { Member } from '@redoubt/shared-contracts/members';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { Clipped, Muted } from '@redoubt/shared-ui';
import { formatCount, isPending, Status, Time, type Column } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { limitInWords } from './customers';
import { nameOf, roleLabel } from './roles';

export const MEMBER_STATES = {
  active: { children: 'Active', tone: 'good', icon: <CheckmarkCircleFilled /> },
  invited: { children: 'Invited', tone: 'neutral', icon: <MailRegular /> },
  sending: { children: 'Sending', tone: 'neutral', icon: <MailRegular /> },
  delayed: { children: 'Delayed', tone: 'caution', icon: <MailWarningRegular /> },
  not_sent: { children: 'Not sent', tone: 'caution', icon: <MailWarningRegular /> },
  expired: { children: 'Expired', tone: 'caution', icon: <ClockDismissRegular /> },
} as const;

const MAX_NAMED = 20;

const MAIL_STATES = {
  queued: 'sending',
  retrying: 'delayed',
  sent: 'invited',
  failed: 'not_sent',
} as const;

/** An invitation reads "Invited" only once its mail has left. */
export function stateOf({ status, mail }: Member): keyof typeof MEMBER_STATES {
  return status === 'invited' && mail ? MAIL_STATES[mail.status] : status;
}

function lastSignIn({ last_sign_in, status }: Member): ReactNode {
  if (last_sign_in) return <Time value={last_sign_in} />;
  return status === 'active' && <Muted>Never</Muted>;
}

function customersColumn(customers: OrganizationSummary[]): Column<Member> {
  return {
    id: 'customers',
    header: 'Customers',
    width: 110,
    grow: true,
    sort: 'ascending',
    optional: 1,
    cell({ customers: limit }) {
      if (!limit) return <Muted>All</Muted>;
      const names = limitInWords(limit, customers, MAX_NAMED);
      return (
        <Clipped title={names}>
          {limit.length > 1 ? `${formatCount(limit.length)}: ${names}` : names}
        </Clipped>
      );
    },
  };
}

/** `customers` are a provider's. */
export function userColumns(
  customers: OrganizationSummary[] | undefined,
  menu: (row: Member) => ReactNode,
): Column<Member>[] {
  return [
    {
      id: 'name',
      header: 'Name',
      width: 130,
      grow: true,
      sort: 'ascending',
      cell: (row) => <strong title={nameOf(row)}>{nameOf(row)}</strong>,
    },
    {
      id: 'email',
      header: 'Email',
      width: 200,
      grow: true,
      sort: 'ascending',
      optional: 1,
      cell: ({ email, status, email_verified }) => (
        <span title={email}>
          {email} {status === 'active' && !email_verified && <Muted>(not verified)</Muted>}
        </span>
      ),
    },
    {
      id: 'role',
      header: 'Role',
      width: customers ? 96 : 84,
      sort: 'ascending',
      cell: (row) => (
        <>
          {roleLabel(row.role)}{' '}
          {row.customers && <FilterRegular title="Limited to chosen customers" />}
        </>
      ),
    },
    ...(customers ? [customersColumn(customers)] : []),
    {
      id: 'status',
      header: 'Status',
      width: 108,
      sort: 'ascending',
      cell: (row) => <Status {...MEMBER_STATES[stateOf(row)]} />,
    },
    {
      id: 'mfa',
      header: 'MFA',
      width: 72,
      sort: 'ascending',
      optional: 2,
      cell: (row) => row.status === 'active' && (row.mfa_enabled ? 'On' : <Muted>Off</Muted>),
    },
    {
      id: 'last_sign_in',
      header: 'Last sign-in',
      width: 124,
      sort: 'descending',
      optional: 3,
      cell: lastSignIn,
    },
    {
      id: 'actions',
      header: 'Actions',
      width: 44,
      unlabelled: true,
      cell: (row) => !isPending(row) && menu(row),
    },
  ];
}
