import { SNOOZE_LIMITS } from '@redoubt/shared-contracts/limits';
import { Muted, TextField, useForm, useHost, usePreferences } from '@redoubt/shared-ui';
import {
  dayOf,
  dayStart,
  FormDialog,
  printable,
  TextAreaField,
  useChange,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import type { Task } from './use-overview';

const DAY_MS = 86_400_000;

interface SnoozeDialogProps {
  task: Task;
  onUndo: () => void;
  onClose: () => void;
}

export function SnoozeDialog({ task, onUndo, onClose }: SnoozeDialogProps): ReactElement {
  const { organization_id, organization_name, key, kind, title } = task;
  const { notify } = useHost();
  const { timeZone } = usePreferences();
  const change = useChange('organization');
  const dayIn = (days: number): string =>
    dayOf(new Date(Date.now() + days * DAY_MS).toISOString(), timeZone);

  const form = useForm({
    initial: { until: dayIn(kind === 'incident' ? 1 : 7), note: '' },
    validate: ({ until }) => ({
      until: !(/^\d{4}-/.test(until) && until > dayIn(0)) && 'Choose a day after today.',
    }),
    async onSubmit({ until, note }) {
      await change({
        method: 'PUT',
        path: '/overview/snooze',
        body: { organization_id, key, until: dayStart(until, timeZone), note },
        quiet: true,
      });
      notify({
        kind: 'success',
        message: `Put off until ${until}.`,
        action: { label: 'Undo', run: onUndo },
      });
      onClose();
    },
  });

  return (
    <FormDialog title="Put off" form={form} submitLabel="Put off" onClose={onClose}>
      <span>
        <strong>{organization_name}</strong>: {printable(title)}.{' '}
        <Muted>
          It comes back on that day, or as soon as it gets worse. Notifications and response targets
          go on as before.
        </Muted>
      </span>
      <TextField {...form.field('until')} label="Until" type="date" />
      <TextAreaField {...form.field('note')} label="Note" maxLength={SNOOZE_LIMITS.note} />
    </FormDialog>
  );
}
