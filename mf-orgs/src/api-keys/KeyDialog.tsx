import type { ApiKey, KeyScope } from '@redoubt/shared-contracts/api-keys';
import { TextField, useForm } from '@redoubt/shared-ui';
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
      <ChoicesField {...form.field('scopes')} label="Scopes" options={SCOPES} />
      <TextField
        {...form.field('expires_at')}
        type="date"
        label="Last day"
        hint="Leave it empty for a key that does not expire."
      />
    </FormDialog>
  );
}
