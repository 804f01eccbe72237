import { Callout, TextField, useForm } from '@redoubt/shared-ui';
import { FormDialog, printable, useChange } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { callTo } from '../story/call-to';
import { webAddress } from '../story/web-address';
import type { DialogProps } from './dialog-props';

export function TicketDialog({ incident, onClose }: DialogProps): ReactElement {
  const change = useChange('incident');
  const current = incident.ticket_url ?? '';
  const [opened] = useState(current);
  const form = useForm({
    initial: { ticket_url: opened },
    validate: ({ ticket_url }) => ({
      ticket_url:
        ticket_url.trim() !== '' &&
        !webAddress(ticket_url) &&
        'Enter an address that starts with https:// or http://.',
    }),
    async onSubmit({ ticket_url }) {
      await change({
        ...callTo(incident),
        method: 'PUT',
        path: '/incidents/{entity_id}',
        body: { ticket_url: ticket_url.trim() || null },
        quiet: true,
      });
      onClose();
    },
  });
  const typed = form.values.ticket_url.trim();
  const isOvertaken = current !== opened && current !== typed;
  const saving = isOvertaken && current ? 'Replace theirs' : 'Save';
  return (
    <FormDialog
      title={`The ticket of incident #${incident.number}`}
      form={form}
      submitLabel={current && !typed ? 'Remove the link' : saving}
      onClose={onClose}
    >
      {isOvertaken && (
        <Callout intent="warning">
          Someone has just {current ? `linked ${printable(current)}` : 'removed the link'}.
        </Callout>
      )}
      <TextField
        {...form.field('ticket_url')}
        label="Link"
        hint={`The users of ${incident.organization_name} can see it.${current && ' Empty the field to remove it.'}`}
        placeholder="https://"
        inputMode="url"
        autoComplete="off"
      />
    </FormDialog>
  );
}
