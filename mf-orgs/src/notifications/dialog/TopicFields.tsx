import type { Severity } from '@redoubt/shared-contracts/findings';
import type { ChannelFollows, IncidentTopic } from '@redoubt/shared-contracts/notifications';
import { Caption, TextField, type FieldControl } from '@redoubt/shared-ui';
import { ChoicesField, FieldPair, SelectField } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { EVENTS, FOLLOWS } from '../channel-words';
import { followsOf, type ChannelForm } from './channel-form';

const MEANINGS: Record<ChannelFollows, string> = {
  alerts: 'A message for each alert, or for several that come together.',
  incidents: 'A few messages for each attack. It can escalate.',
  escalations: "Nothing of an incident until another channel's escalation reaches it.",
};
const LEVELS: { value: Severity; label: string }[] = [
  { value: 'critical', label: 'Critical' },
  { value: 'high', label: 'High' },
  { value: 'medium', label: 'Medium' },
  { value: 'low', label: 'Low' },
];
const SILENCE_CHOICES = [
  { value: 'silent_agents', label: 'Agents that go silent' },
  { value: 'silent_sources', label: 'Sources of shipped logs that go silent' },
];
const ALL_EVENTS = Object.keys(EVENTS) as IncidentTopic[];
/** It always gets the start and the end, and has no event for containment. */
const PAGERDUTY_EVENTS: IncidentTopic[] = ['spreading', 'target_missed'];

const TwoColumns = styled.div`
  fieldset {
    display: grid;
    align-items: start;
    grid-template-columns: repeat(auto-fill, minmax(11rem, 1fr));
  }

  [role='alert'] {
    grid-column: 1 / -1;
  }
`;

interface SomeChoicesProps<Value extends string> {
  field: FieldControl<Value[]>;
  label: string;
  options: { value: Value; label: string }[];
}

/** The values that it does not offer stay as they are. */
function SomeChoices<Value extends string>(props: SomeChoicesProps<Value>): ReactElement {
  const { field, label, options } = props;
  const others = field.value.filter((each) => !options.some(({ value }) => value === each));
  return (
    <ChoicesField
      {...field}
      label={label}
      options={options}
      onChange={(chosen) => field.onChange([...others, ...chosen])}
    />
  );
}

/** What it is told of, and how often. */
export function TopicFields({ form }: { form: ChannelForm }): ReactElement {
  const isPagerDuty = form.values.kind === 'pagerduty';
  const follows = followsOf(form.values);
  const choices = (Object.keys(FOLLOWS) as ChannelFollows[])
    .filter((value) => !isPagerDuty || value !== 'alerts')
    .map((value) => ({ value, label: FOLLOWS[value], description: MEANINGS[value] }));
  const variants = [
    { value: 'ransomware', label: `Ransomware ${follows}` },
    { value: 'wiper', label: `Wiper ${follows}` },
  ];
  const choosesItself = follows !== 'escalations';
  return (
    <>
      <SelectField {...form.field('follows')} value={follows} label="Follows" options={choices} />
      <SomeChoices
        field={form.field('variants')}
        label={choosesItself ? 'Tell of' : 'Also tell of'}
        options={[...(choosesItself ? variants : []), ...SILENCE_CHOICES]}
      />
      {follows !== 'alerts' && (
        <TwoColumns>
          <SomeChoices
            field={form.field('incident_events')}
            label={choosesItself ? 'When an incident is' : 'When an escalated incident is'}
            options={(isPagerDuty ? PAGERDUTY_EVENTS : ALL_EVENTS).map((value) => ({
              value,
              label:
                value === 'opened' && !choosesItself ? 'Reopened or more severe' : EVENTS[value],
            }))}
          />
          {isPagerDuty && (
            <Caption>In any case, its page is triggered, acknowledged and resolved.</Caption>
          )}
        </TwoColumns>
      )}
      <FieldPair>
        {choosesItself && (
          <SelectField {...form.field('min_severity')} label="From severity" options={LEVELS} />
        )}
        <TextField
          {...form.field('digest_minutes')}
          label="Minutes between messages"
          inputMode="numeric"
          hint={
            follows === 'alerts'
              ? 'The first goes at once, and so does a more severe one.'
              : 'Only while an incident keeps spreading.'
          }
        />
      </FieldPair>
    </>
  );
}
