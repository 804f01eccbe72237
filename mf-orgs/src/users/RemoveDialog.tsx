import type { Footprint, Member } from '@redoubt/shared-contracts/members';
import { Callout, Spinner, toFailure, useForm, useOrganization } from '@redoubt/shared-ui';
import { CheckboxField, FormDialog, skipToken } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { nameOf } from './roles';
import { usersApi } from './users-api';

function leftovers({ memberships, api_keys }: Footprint): string[] {
  return [
    ...memberships.map(
      ({ organization_name, role }) => `Their own ${role} membership in ${organization_name}`,
    ),
    ...api_keys.map(({ organization_name, label }) => `The key “${label}” in ${organization_name}`),
  ];
}

interface RemoveDialogProps {
  member: Member;
  onConfirm: (revokeFootprint: boolean) => void;
  onClose: () => void;
}

export function RemoveDialog({ member, onConfirm, onClose }: RemoveDialogProps): ReactElement {
  const { name } = useOrganization();
  const isUser = member.status === 'active';
  const footprint = usersApi.useFootprintQuery(isUser ? member : skipToken);
  const others = footprint.data ? leftovers(footprint.data) : [];
  const form = useForm({
    initial: { revoke: true },
    onSubmit({ revoke }) {
      if (footprint.isFetching)
        throw new Error('Wait a moment: their other access is still being looked up.');
      // Only what was shown is revoked.
      onConfirm(revoke && others.length > 0);
      onClose();
    },
  });
  return (
    <FormDialog
      title={`Remove ${nameOf(member)}?`}
      form={form}
      submitLabel="Remove"
      destructive
      onClose={onClose}
    >
      <p>
        {isUser
          ? `${member.email} loses access to ${name} at once.`
          : `The invitation of ${member.email} to ${name} stops working.`}
      </p>
      {footprint.isFetching && <Spinner size="tiny" label="Looking for their other access" />}
      {footprint.error && (
        <Callout intent="warning" title="Their other access is unknown.">
          {toFailure(footprint.error).message}
        </Callout>
      )}
      {others.length > 0 && (
        <div>
          <CheckboxField {...form.field('revoke')} label="Also revoke what would outlast this:" />
          <ul aria-label="Their other access" style={{ margin: 0, paddingLeft: 52 }}>
            {others.map((text, index) => (
              <li key={index}>{text}</li>
            ))}
          </ul>
        </div>
      )}
    </FormDialog>
  );
}
