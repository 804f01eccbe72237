import { TRIAGE_LIMITS } from '@redoubt/shared-contracts/limits';
import { draftField, useNoteDraft } from '@redoubt/shared-screens/triage';
import { Callout, useForm } from '@redoubt/shared-ui';
import { FormDialog, TextAreaField, useChange } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { callTo } from '../story/call-to';
import type { DialogProps } from './dialog-props';

export function SummaryDialog({ incident, onClose }: DialogProps): ReactElement {
  const change = useChange('incident');
  const draft = useNoteDraft([{ entity_id: `${incident.entity_id}-summary` }]);
  const [opened] = useState(incident);
  const form = useForm({
    initial: { summary: draft.text || opened.summary },
    // A colleague's newer summary is shown here before it can be replaced. One that is not yet shown is refused.
    async onSubmit({ summary }) {
      const body = { summary, revision: incident.revision };
      await change({
        ...callTo(incident),
        method: 'PUT',
        path: '/incidents/{entity_id}',
        body,
        quiet: true,
      });
      draft.clear();
      onClose();
    },
  });
  const isOvertaken =
    incident.revision !== opened.revision && incident.summary !== form.values.summary.trim();
  return (
    <FormDialog
      title="Summary for the next shift"
      form={form}
      submitLabel={isOvertaken ? 'Replace theirs' : 'Save'}
      onClose={onClose}
    >
      {isOvertaken && (
        <Callout intent="warning" title={`${incident.summary_by} has just changed it to:`}>
          <div style={{ whiteSpace: 'pre-wrap' }}>{incident.summary || '(nothing)'}</div>
        </Callout>
      )}
      <TextAreaField
        {...draftField(form.field('summary'), draft)}
        value={form.values.summary}
        label="Summary"
        hint={`Where it stands, and what is left. The users of ${incident.organization_name} can read it.`}
        rows={6}
        maxLength={TRIAGE_LIMITS.note}
      />
    </FormDialog>
  );
}
