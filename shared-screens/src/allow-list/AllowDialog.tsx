import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type {
  AllowBody,
  AllowedProcess,
  SavedAllowance,
} from '@redoubt/shared-contracts/allow-list';
import {
  Button,
  Caption,
  TextButton,
  TextField,
  useForm,
  useOrganization,
  usePreferences,
} from '@redoubt/shared-ui';
import {
  CheckboxField,
  FieldPair,
  FormDialog,
  printable,
  SelectField,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { useChange, useVariant } from '../data';
import {
  asTyped,
  BLANK,
  CONDITION_NAMES,
  CONDITIONS,
  fromAlert,
  fromEntry,
  toBody,
  type Condition,
} from './entry-values';
import { Preview, saveLabel } from './Preview';
import { useAuthority } from './use-authority';
import { usePreview } from './use-preview';

interface AllowDialogProps {
  /** To start from. */
  alert?: AlertGroup;
  /** To change. */
  entry?: AllowedProcess;
  /** Lets a list show the entry while it is being saved. */
  onSaving?: (body: AllowBody, saving: Promise<SavedAllowance>) => void;
  onSaved: (saved: SavedAllowance, previewed: AlertGroup[]) => void;
  onClose: () => void;
}

export function AllowDialog({
  alert,
  entry,
  onSaving,
  onSaved,
  onClose,
}: AllowDialogProps): ReactElement {
  const { prefix, kind, label } = useVariant();
  const { timeZone } = usePreferences();
  const tab = useOrganization();
  const home = (alert ?? entry)?.organization_id ?? tab.entity_id;
  const { name, provider, seesHidden } = useAuthority(home);
  const change = useChange('allow_list', kind('alert'));
  const [initial] = useState(() =>
    alert
      ? fromAlert(alert)
      : entry
        ? fromEntry(entry, timeZone)
        : { ...BLANK, covers: provider?.entity_id === home ? ('all' as const) : BLANK.covers },
  );
  const [shown, setShown] = useState<Condition[]>(
    alert || entry ? CONDITION_NAMES.filter((each) => initial[each]) : ['path', 'sha256'],
  );

  const form = useForm({
    initial,
    validate: ({ path, sha256, signer }) => ({
      path:
        !(path + sha256 + signer).trim() &&
        !shown.includes('sha256') &&
        'Give a path, a SHA-256 hash or a signer.',
    }),
    async onSubmit() {
      const saving = change<SavedAllowance>({
        method: 'PUT',
        path: `${prefix}/process-list/allow`,
        organization,
        body: { ...body, closes: preview.data?.entity_ids ?? [] },
        quiet: true,
      });
      onSaving?.(body, saving);
      const saved = await saving.catch((error: unknown) => {
        // The refusal may be about a field that is folded away.
        setShown(CONDITION_NAMES);
        throw error;
      });
      onClose();
      onSaved(saved, preview.data?.alerts ?? []);
    },
  });
  const { values } = form;
  const organization: string = values.covers === 'all' && provider ? provider.entity_id : home;
  const body: AllowBody = { ...toBody(values, timeZone), entity_id: entry?.entity_id };
  const preview = usePreview(
    organization,
    Boolean(values.path || values.sha256 || values.signer) && body,
  );
  const seen = alert && asTyped({ ...alert.process, hostname: alert.hostname });

  function condition(each: Condition): ReactElement {
    const field = form.field(each);
    const offer =
      seen?.[each] && !field.value ? (
        <Button size="small" appearance="transparent" onClick={() => field.onChange(seen[each])}>
          As in the alert
        </Button>
      ) : undefined;
    return (
      <TextField
        key={each}
        {...field}
        {...CONDITIONS[each]}
        autoComplete="off"
        contentAfter={offer}
      />
    );
  }

  return (
    <FormDialog
      title={
        alert
          ? `Allow ${printable(alert.process_name)}`
          : entry
            ? 'Change the entry'
            : 'Allow a program'
      }
      form={form}
      submitLabel={saveLabel(preview.data)}
      onClose={onClose}
    >
      <Preview source={preview} />
      {shown.map(condition)}
      {shown.length < CONDITION_NAMES.length ? (
        <TextButton onClick={() => setShown([...new Set([...shown, ...CONDITION_NAMES])])}>
          Narrow by signer, script, command line, host or user
        </TextButton>
      ) : (
        <Caption>All that you fill in must match.</Caption>
      )}
      {provider && (!entry || provider.entity_id === home) && (
        <SelectField
          {...form.field('covers')}
          label="For"
          options={[
            { value: 'customer', label: `Only ${name}` },
            { value: 'all', label: `All customers of ${provider.name}` },
          ]}
        />
      )}
      <TextField {...form.field('reason')} label="Reason" />
      <FieldPair>
        <TextField {...form.field('name')} label="Name" />
        <TextField {...form.field('expires_at')} label="Last day, if any" type="date" />
      </FieldPair>
      <CheckboxField
        {...form.field('both')}
        label={`For both variants, not only ${label.toLowerCase()}`}
      />
      {seesHidden && (
        <CheckboxField {...form.field('hidden')} label="Hide it from the customer's own users" />
      )}
    </FormDialog>
  );
}
