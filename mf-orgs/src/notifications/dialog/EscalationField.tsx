import { CHANNEL_LIMITS } from '@redoubt/shared-contracts/limits';
import type { NotificationChannel } from '@redoubt/shared-contracts/notifications';
import { Row, TextField } from '@redoubt/shared-ui';
import { SelectField } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { nameAmong } from '../channel-words';
import type { ChannelForm, TypedStep } from './channel-form';
import { inRow, RowsField } from './RowsField';

const Sentence = styled(Row)`
  flex: 1;
  column-gap: 0.4em;
  white-space: nowrap;
`;

const Minutes = styled.div`
  width: 4em;
`;

const Target = styled.div`
  flex: 1 1 10em;
  min-width: 0;
`;

interface EscalationFieldProps {
  form: ChannelForm;
  /** Absent for a new one. */
  channel?: NotificationChannel;
  /** Undefined until they are loaded. */
  channels?: NotificationChannel[];
}

export function EscalationField({ form, channel, channels }: EscalationFieldProps): ReactElement {
  const field = form.field('escalation');
  const all = channels ?? [];
  const choices = [
    ...all
      .filter(({ entity_id }) => entity_id !== channel?.entity_id)
      .map((other) => ({ value: other.entity_id, label: nameAmong(other, all) })),
    ...(channel ? [{ value: channel.entity_id, label: 'This channel again' }] : []),
  ];
  function choicesFor({ channel_id }: TypedStep): typeof choices {
    if (choices.some(({ value }) => value === channel_id)) return choices;
    const missing = channels ? 'A removed channel' : 'Loading…';
    return [{ value: channel_id, label: channel_id ? missing : 'Choose…' }, ...choices];
  }
  const hasRoom = choices.length > 0 && field.value.length < CHANNEL_LIMITS.escalationSteps;
  return (
    <RowsField<TypedStep>
      {...field}
      label="Escalation"
      hint={
        channels && choices.length === 0
          ? 'There is no other channel to escalate to. Save this one, add another, and come back.'
          : 'While nobody has acknowledged an incident, further channels are told in turn.'
      }
      noun="step"
      blank={hasRoom ? { minutes: '15', channel_id: '' } : undefined}
    >
      {(step, change, number) => (
        <Sentence>
          {number === 1 ? 'After' : 'Then after'}
          <Minutes>
            <TextField
              {...inRow(step.minutes, (minutes) => change({ minutes }))}
              label={`Minutes before step ${number}`}
              inputMode="numeric"
              autoComplete="off"
            />
          </Minutes>
          min, tell
          <Target>
            <SelectField
              {...inRow(step.channel_id, (channel_id) => change({ channel_id }))}
              label={`Channel of step ${number}`}
              options={choicesFor(step)}
            />
          </Target>
        </Sentence>
      )}
    </RowsField>
  );
}
