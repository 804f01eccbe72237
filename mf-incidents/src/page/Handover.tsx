import { Button, Caption, ignoreReportedError, Muted, Row, useSession } from '@redoubt/shared-ui';
import { ActionMenu, MenuItem, Time, useChange, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { callTo } from '../story/call-to';
import { Section } from './Section';
import { Ticket } from './Ticket';
import type { PartProps } from './use-dialogs';

/** Who owns it, its ticket, and what the next shift must know. */
export function Handover({ incident, mayAct, open }: PartProps): ReactElement {
  const {
    organization_id: organization,
    owner_id,
    owner_name,
    summary,
    summary_by,
    summary_at,
  } = incident;
  const { user } = useSession();
  const change = useChange('incident');
  const people =
    useRead(mayAct && { path: '/incidents/owners', organization, quiet: true }, ['user']).data ??
    [];
  const choices = [
    { entity_id: user.entity_id, name: 'Me' },
    ...people.filter(({ entity_id }) => entity_id !== user.entity_id),
    { entity_id: null, name: 'Nobody' },
  ];

  function assign(id: string | null): void {
    change({
      ...callTo(incident),
      method: 'PUT',
      path: '/incidents/{entity_id}',
      body: { owner_id: id },
    }).catch(ignoreReportedError);
  }
  return (
    <Section title="Handover">
      <Row $spread>
        <span>Owner: {owner_name ? <strong>{owner_name}</strong> : <Muted>nobody</Muted>}</span>
        {mayAct && (
          <ActionMenu label="Assign" small>
            {choices.map(({ entity_id, name }) => (
              <MenuItem
                key={entity_id}
                disabled={entity_id === owner_id}
                onClick={() => assign(entity_id)}
              >
                {name}
              </MenuItem>
            ))}
          </ActionMenu>
        )}
      </Row>
      <Ticket incident={incident} mayAct={mayAct} open={open} />
      {summary ? (
        <p style={{ whiteSpace: 'pre-wrap' }}>{summary}</p>
      ) : (
        <Muted>There is no summary for the next shift yet.</Muted>
      )}
      <Row $spread>
        {mayAct && (
          <Button size="small" onClick={() => open({ kind: 'summary' })}>
            {summary ? 'Edit the summary…' : 'Write a summary…'}
          </Button>
        )}
        {summary && summary_at && (
          <Caption>
            {summary_by}, <Time value={summary_at} />
          </Caption>
        )}
      </Row>
    </Section>
  );
}
