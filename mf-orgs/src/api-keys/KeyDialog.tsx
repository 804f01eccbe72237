import type { ApiKey, KeyScope } from '@redoubt/shared-contracts/api-keys';
import { Callout, TextField, useForm, useOrganization, useSession } from '@redoubt/shared-ui';
import { ChoicesField, FormDialog } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import type { EditorDialogProps } from '../use-editor';
import { remotesProblem } from './remote-names';

export interface KeyValues {
  label: string;
  scopes: KeyScope[];
  /** For the `publish` scope: names, as they were typed. */
  remotes: string;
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
  {
    value: 'publish',
    label: 'Publish',
    description: 'Ship releases of named remotes, and nothing else.',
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
    validate: ({ label, scopes, remotes }) => ({
      label: !label.trim() && 'Enter a label',
      scopes: scopes.length === 0 && 'Choose at least one scope',
      remotes: scopes.includes('publish') && remotesProblem(remotes),
    }),
    onSubmit,
  });
  const { name, organization_type } = useOrganization();
  const scopes = form.field('scopes');
  const { is_platform_admin } = useSession().user;
  const publishes = scopes.value.includes('publish');

  function isOffered(scope: KeyScope): boolean {
    // A key can neither gain nor lose the publish scope.
    if (row?.scopes.includes('publish')) return scope === 'publish';
    if (scope === 'publish') return !row && is_platform_admin && organization_type === 'superadmin';
    // A key of the platform would reach every organization.
    return scope !== 'manage' || organization_type !== 'superadmin';
  }
  /** The publish scope goes with no other, so the latest choice wins. */
  function changeScopes(next: KeyScope[]): void {
    const others = next.filter((scope) => scope !== 'publish');
    const isPublish = next.includes('publish') && (!publishes || others.length === 0);
    scopes.onChange(isPublish ? ['publish'] : others);
  }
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
      <ChoicesField
        {...scopes}
        label="Scopes"
        options={SCOPES.filter(({ value }) => isOffered(value))}
        onChange={changeScopes}
      />
      {publishes && (
        <>
          <Callout intent="warning">
            Code that this key publishes runs with every user's rights, in every organization, yours
            included. Naming remotes does not limit what their code can do. Guard it like your own
            password.
          </Callout>
          <TextField
            {...form.field('remotes')}
            label="Remotes"
            hint="Such as mf-billing, mf-tickets. They need not exist yet."
            autoComplete="off"
          />
        </>
      )}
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
