import { TRIAGE_LIMITS } from '@redoubt/shared-contracts/limits';
import { InlinePager, Line, Lines } from '@redoubt/shared-screens/data';
import { draftField, useNoteDraft } from '@redoubt/shared-screens/triage';
import { Button, Caption, Form, Row, useForm } from '@redoubt/shared-ui';
import { printable, TextAreaField, Time, useChange } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { callTo } from '../story/call-to';
import { Section } from './Section';
import type { PartProps } from './use-dialogs';
import { usePage } from './use-page';

const SHOWN = 10;

export function History({ incident, mayAct }: PartProps): ReactElement {
  const change = useChange('incident');
  const draft = useNoteDraft([incident]);
  const { shown, pager } = usePage(incident.history, SHOWN);
  const form = useForm({
    initial: { note: '' },
    async onSubmit() {
      if (!draft.text.trim()) throw new Error('Write the note first.');
      await change({
        ...callTo(incident),
        path: '/incidents/{entity_id}/notes',
        body: { note: draft.text },
        quiet: true,
      });
      draft.clear();
    },
  });
  return (
    <Section title="Notes and history">
      {mayAct && (
        <Form form={form}>
          <TextAreaField
            {...draftField(form.field('note'), draft)}
            label="Note"
            hint={`The users of ${incident.organization_name} can read it.`}
            rows={2}
            maxLength={TRIAGE_LIMITS.note}
          />
          <Row>
            <Button type="submit" size="small" disabledFocusable={form.submitting}>
              Add the note
            </Button>
          </Row>
        </Form>
      )}
      <Lines aria-label="History">
        {shown.map(({ entity_id, at, actor_name, description, note }) => (
          <Line key={entity_id} style={{ display: 'block' }}>
            <Caption as="div">
              <Time value={at} />
              {actor_name && `, ${actor_name}`}
            </Caption>
            {printable(description)}
            {note && <p style={{ whiteSpace: 'pre-wrap' }}>{note}</p>}
          </Line>
        ))}
      </Lines>
      <InlinePager itemsLabel="Entries" {...pager} labels={undefined} />
      <Caption>
        Its first alert arrived <Time value={incident.opened_at} />.
      </Caption>
    </Section>
  );
}
