import type { ImportResult, Member } from '@redoubt/shared-contracts/members';
import type { Role } from '@redoubt/shared-contracts/organizations';
import { Callout, useForm, useHost, useOrganization } from '@redoubt/shared-ui';
import { FormDialog, Mono, plural, SelectField, TextAreaField } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { ROLES } from './roles';
import { usersApi } from './users-api';

interface InviteListDialogProps {
  onInvited: (members: Member[]) => void;
  onClose: () => void;
}

const NO_LIST: { text: string; role: Role } = { text: '', role: 'analyst' };

/** Good rows are invited at once. Bad ones are named, and stay in the box to be put right. */
export function InviteListDialog({ onInvited, onClose }: InviteListDialogProps): ReactElement {
  const { notify } = useHost();
  const { entity_id: organization, name } = useOrganization();
  const [inviteList] = usersApi.useInviteListMutation();
  const [result, setResult] = useState<ImportResult | null>(null);
  const form = useForm({
    initial: NO_LIST,
    validate: ({ text }) => ({ text: !text.trim() && 'Paste at least one address' }),
    async onSubmit(values) {
      const { invited, rejected } = await inviteList({ organization, ...values }).unwrap();
      onInvited(invited);
      if (invited.length > 0)
        notify({
          kind: 'success',
          message: `Invited ${plural(invited.length, 'person', 'people')}.`,
        });
      if (rejected.length === 0) return onClose();
      setResult({ invited, rejected });
      form.field('text').onChange(rejected.map(({ text }) => text).join('\n'));
    },
  });
  return (
    <FormDialog
      title={`Invite a list to ${name}`}
      form={form}
      submitLabel="Send the invitations"
      onClose={onClose}
    >
      {result && (
        <Callout
          intent="warning"
          title={`${result.invited.length} invited, ${result.rejected.length} not:`}
        >
          <ul style={{ margin: 0, paddingLeft: 16 }}>
            {result.rejected.map(({ line, text, reason }, index) => (
              <li key={index}>
                Line {line}, <Mono>{text}</Mono>: {reason}
              </li>
            ))}
          </ul>
        </Callout>
      )}
      <TextAreaField
        {...form.field('text')}
        label="Addresses"
        rows={7}
        hint="Up to 500, separated by commas, semicolons, tabs or lines. Name <address> and columns from a spreadsheet work too."
      />
      <SelectField {...form.field('role')} label="Role" options={ROLES} />
    </FormDialog>
  );
}
