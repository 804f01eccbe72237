import type { ApiKey } from '@redoubt/shared-contracts/api-keys';
import { Form, Row, SubmitButton, TextField, useForm, useOrganization } from '@redoubt/shared-ui';
import { SelectField } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { api } from '../api';
import { TRIAL_FOLDER } from './commands';

export interface Invitation {
  /** A short-lived enrolment key, with its secret. */
  key: ApiKey;
  folder: string;
}

const OWN_LABEL = 'Agent enrolment';

function canEnrol({ status, scopes, expires_at }: ApiKey): boolean {
  return (
    status === 'active' &&
    scopes.includes('enroll') &&
    (!expires_at || Date.parse(expires_at) > Date.now())
  );
}

interface CommandFormProps {
  keys: ApiKey[];
  onCreated: (invitation: Invitation) => void;
}

export function CommandForm({ keys, onCreated }: CommandFormProps): ReactElement {
  const organization = useOrganization().entity_id;
  const [createKey] = api.useCreateKeyMutation();
  const usable = keys.filter(canEnrol);
  const form = useForm({
    initial: {
      folder: TRIAL_FOLDER,
      parentId: usable.find(({ label }) => label === OWN_LABEL)?.entity_id ?? '',
    },
    async onSubmit({ folder, parentId }) {
      const parent =
        usable.find(({ entity_id }) => entity_id === parentId) ??
        (await createKey({ organization, label: OWN_LABEL, scopes: ['enroll'] }).unwrap());
      onCreated({
        folder,
        key: await createKey({ organization, parentId: parent.entity_id }).unwrap(),
      });
    },
  });
  return (
    <Form form={form}>
      <TextField
        {...form.field('folder')}
        label="Folder to watch"
        hint="The suggested one is made for you. Leave it empty to watch the organization's usual folders."
        autoComplete="off"
      />
      {usable.length > 0 && (
        <SelectField
          {...form.field('parentId')}
          label="API key"
          hint="The command gets a short-lived key made from this one, which ends with it."
          options={[
            ...usable.map(({ entity_id, label }) => ({ value: entity_id, label })),
            { value: '', label: 'A new key' },
          ]}
        />
      )}
      <Row>
        <SubmitButton form={form}>Create the command</SubmitButton>
      </Row>
    </Form>
  );
}
