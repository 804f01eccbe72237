import type {
  ImportPreview,
  ImportResult,
  Member,
  RejectedRow,
} from '@redoubt/shared-contracts/members';
import type { Role } from '@redoubt/shared-contracts/organizations';
import { useApi, useForm, useHost, useOrganization } from '@redoubt/shared-ui';
import {
  FormDialog,
  plural,
  SelectField,
  TextAreaField,
  useChange,
} from '@redoubt/shared-ui/workbench';
import { useState, type MouseEvent, type ReactElement } from 'react';
import { CustomersField } from './CustomersField';
import { People, Rejected } from './ListPreview';
import { useCustomers, type CustomerLimit } from './customers';
import { ROLES } from './roles';

interface InviteListDialogProps {
  onInvited: (members: Member[]) => void;
  onClose: () => void;
}

const NO_LIST: { text: string; role: Role; customers?: CustomerLimit } = {
  text: '',
  role: 'analyst',
};

/** Under their header, without which their columns would be read differently the second time. */
function toCorrect(rows: RejectedRow[]): string {
  return rows
    .flatMap(({ text, header }, index) =>
      header && header !== rows[index - 1]?.header ? [header, text] : [text],
    )
    .join('\n');
}

/** Preview turns into Send, and the second click of a double click must not send. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest('[type=submit]'))
    event.preventDefault();
}

/** Nothing is sent before its preview. Bad rows are named, and stay in the box to be corrected. */
export function InviteListDialog({ onInvited, onClose }: InviteListDialogProps): ReactElement {
  const { notify } = useHost();
  const { entity_id: id, name } = useOrganization();
  const customers = useCustomers();
  const api = useApi();
  const change = useChange('user');
  const [previewed, setPreviewed] = useState<ImportPreview & { of: typeof NO_LIST }>();
  const [result, setResult] = useState<ImportResult>();

  async function send(values: typeof NO_LIST): Promise<void> {
    const { invited, rejected } = await change({
      path: '/organization/{id}/user/import',
      params: { id },
      body: values,
    });
    onInvited(invited);
    if (invited.length > 0)
      notify({
        kind: 'success',
        message: `${plural(invited.length, 'invitation is', 'invitations are')} being sent.`,
      });
    if (rejected.length === 0) return onClose();
    setResult({ invited, rejected });
    form.field('text').onChange(toCorrect(rejected));
  }

  const form = useForm({
    initial: customers ? { ...NO_LIST, customers: null } : NO_LIST,
    validate: ({ text }) => ({ text: !text.trim() && 'Paste at least one address' }),
    async onSubmit(values): Promise<void> {
      if (preview?.people.length) return send(values);
      const found = await api({
        method: 'POST',
        path: '/organization/{id}/user/import/preview',
        params: { id },
        body: values,
      });
      setPreviewed({ ...found, of: values });
      setResult(undefined);
    },
  });
  const preview = previewed?.of === form.values ? previewed : undefined;
  const count = preview?.people.length;

  return (
    <div style={{ display: 'contents' }} onClickCapture={ignoreSecondClick}>
      <FormDialog
        title={`Invite a list to ${name}`}
        form={form}
        submitLabel={count ? `Send ${plural(count, 'invitation')}` : 'Preview'}
        onClose={onClose}
      >
        {result && (
          <Rejected
            title={`${result.invited.length} invited, ${result.rejected.length} not:`}
            rows={result.rejected}
          />
        )}
        <TextAreaField
          {...form.field('text')}
          label="Addresses"
          rows={preview ? 3 : 7}
          hint="Up to 500, separated by commas, semicolons, tabs or lines. Name <address>, columns from a spreadsheet, and Google's and Microsoft's exports work too."
        />
        <SelectField
          {...form.field('role')}
          label="Role"
          hint="For rows that name none."
          options={ROLES}
        />
        {customers && (
          <CustomersField
            {...form.field('customers')}
            value={form.values.customers ?? null}
            customers={customers}
          />
        )}
        {!!preview?.rejected.length && (
          <Rejected
            title={`${preview.rejected.length} will not be invited:`}
            rows={preview.rejected}
          />
        )}
        {!!count && <People people={preview.people} />}
      </FormDialog>
    </div>
  );
}
