import type { ApiKey, KeyScope } from '@redoubt/shared-contracts/api-keys';
import { Callout, TextField, useForm, useOrganization } from '@redoubt/shared-ui';
import { ChoicesField, FormDialog } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import type { EditorDialogProps } from '../use-editor';

export interface KeyValues {
  label: string;
  scopes: KeyScope[];
  /** A day, or empty for never. */
  expires_at: string;
}

export const SCOPES: { value: KeyScope; label: string; description: string }[] = [
  { value: 'enroll', label: 'Enroll', description: 'Connect new agents.' },
  { value: 'ingest', label: 'Ingest', description: 'Send telemetry from other tools.' },
  { value: 'read', label: 'Read', description: 'List alerts and agents.' },
  { value: 'write', label: 'Write', description: 'Triage alerts.' },
  {
    value: 'manage',
    label: 'Manage',
    description: 'Set up customers, people and policies by script.',
  },
];

export function KeyDialog({
  editing: { row, values, refusal },
  notice,
  onSubmit,
  onClose,
}: EditorDialogProps<ApiKey, KeyValues>): ReactElement {
  const form = useForm({
    initial: values,
    refusal,
    validate: ({ label, scopes }) => ({
      label: !label.trim() && 'Enter a label',
      scopes: scopes.length === 0 && 'Choose at least one scope',
    }),
    onSubmit,
  });
  const { name, organization_type } = useOrganization();
  const scopes = form.field('scopes');
  // A key of the platform would reach every organization.
  const offered = SCOPES.filter(
    ({ value }) => value !== 'manage' || organization_type !== 'superadmin',
  );
  return (
    <FormDialog
      title={row ? `Edit ${row.label}` : 'New API key'}
      form={form}
      submitLabel={row ? 'Save' : 'Create'}
      onClose={onClose}
    >
      {notice}
      <TextField
        {...form.field('label')}
        label="Label"
        hint="What will use it."
        autoComplete="off"
      />
      <ChoicesField {...scopes} label="Scopes" options={offered} />
      {scopes.value.includes('manage') && (
        <Callout intent="warning">
          Guard this key like an admin's password. Whoever has it can invite admins, remove people,
          turn protection off and send alerts elsewhere, in {name}
          {organization_type === 'mssp' &&
            ' and all of its customers. They can delete customers too'}
          .
        </Callout>
      )}
      <TextField
        {...form.field('expires_at')}
        type="date"
        label="Last day"
        hint="Leave it empty for a key that does not expire."
      />
    </FormDialog>
  );
}
