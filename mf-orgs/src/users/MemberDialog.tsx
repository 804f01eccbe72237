import type { Member } from '@redoubt/shared-contracts/members';
import type { Role } from '@redoubt/shared-contracts/organizations';
import { Callout, emailProblem, TextField, useForm, useOrganization } from '@redoubt/shared-ui';
import { FieldPair, FormDialog, SelectField } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import type { EditorDialogProps } from '../use-editor';
import { BeyondLimit } from './BeyondLimit';
import { CustomersField } from './CustomersField';
import { useCustomers, type CustomerLimit } from './customers';
import { nameOf, ROLES } from './roles';

export interface MemberValues {
  email: string;
  first_name: string;
  last_name: string;
  role: Role;
  customers: CustomerLimit;
}

export const BLANK_MEMBER: MemberValues = {
  email: '',
  first_name: '',
  last_name: '',
  role: 'analyst',
  customers: null,
};

export function valuesOf({ email, first_name, last_name, role, customers }: Member): MemberValues {
  return { email, first_name, last_name, role, customers };
}

/** Invites someone or, for a row, changes their role and, in a provider, their customers. */
export function MemberDialog({
  editing: { row, values, refusal },
  notice,
  onSubmit,
  onClose,
}: EditorDialogProps<Member, MemberValues>): ReactElement {
  const { name } = useOrganization();
  const customers = useCustomers();
  const form = useForm({
    initial: values,
    refusal,
    validate: ({ email }) => ({ email: emailProblem(email) }),
    onSubmit: (given) => onSubmit(given.role === 'admin' ? { ...given, customers: null } : given),
  });
  const isAdmin = form.values.role === 'admin';
  const limit = !isAdmin && form.values.customers;
  return (
    <FormDialog
      title={row ? `The ${customers ? 'access' : 'role'} of ${nameOf(row)}` : `Invite to ${name}`}
      form={form}
      submitLabel={row ? 'Save' : 'Send the invitation'}
      onClose={onClose}
    >
      {notice}
      {!row && (
        <>
          <TextField {...form.field('email')} label="Email" inputMode="email" autoComplete="off" />
          <FieldPair>
            <TextField {...form.field('first_name')} label="First name" autoComplete="off" />
            <TextField {...form.field('last_name')} label="Last name" autoComplete="off" />
          </FieldPair>
        </>
      )}
      <SelectField {...form.field('role')} label="Role" options={ROLES} />
      {customers && !isAdmin && (
        <CustomersField {...form.field('customers')} customers={customers} />
      )}
      {isAdmin && form.values.customers && (
        <Callout intent="warning">
          An admin cannot be limited, and will reach every customer.
        </Callout>
      )}
      {limit && row?.status === 'active' && <BeyondLimit member={row} limit={limit} />}
    </FormDialog>
  );
}
