import type {
  ChannelBody,
  ChannelKind,
  NotificationChannel,
} from '@redoubt/shared-contracts/notifications';
import { Stack, TextField, tokens, useApi, useForm, useOrganization } from '@redoubt/shared-ui';
import {
  CheckboxField,
  FieldPair,
  FormDialog,
  SelectField,
  useChange,
  useRead,
  useSharedEdit,
} from '@redoubt/shared-ui/workbench';
import { useEffect, useRef, type ReactElement } from 'react';
import { styled } from 'styled-components';
import { NEW_CHANNEL, regionOf, toBody, valuesOf } from '../channel-values';
import { describeChannel, KINDS } from '../channel-words';
import { CHANNELS } from '../paths';
import { followsOf, fromTyped, problemsOf, toTyped } from './channel-form';
import { DestinationFields } from './DestinationFields';
import { EscalationField } from './EscalationField';
import { HeadersField } from './HeadersField';
import { TemplateFields } from './TemplateFields';
import { TopicFields } from './TopicFields';

const KIND_CHOICES = Object.entries(KINDS).map(([value, label]) => ({
  value: value as ChannelKind,
  label,
}));

const Part = styled(Stack)`
  padding-top: ${tokens.spacingVerticalM};
  border-top: 1px solid ${tokens.colorNeutralStroke2};
`;

interface ChannelDialogProps {
  channel?: NotificationChannel;
  onSaved: (saved: NotificationChannel) => void;
  onClose: () => void;
}

export function ChannelDialog({ channel, onSaved, onClose }: ChannelDialogProps): ReactElement {
  const organization = useOrganization();
  const isProvider = organization.organization_type === 'mssp';
  const channels = useRead({ path: CHANNELS }, ['notification']).data;
  const change = useChange('notification');
  const api = useApi();
  const put = (body: ChannelBody): Promise<NotificationChannel> =>
    change({ method: 'PUT', path: CHANNELS, body, quiet: true });
  const edit = useSharedEdit({
    row: channel,
    valuesOf,
    describe: (row) => describeChannel(row, channels ?? []),
    reload: async ({ entity_id }) =>
      (await api({ path: CHANNELS, quiet: true })).find((each) => each.entity_id === entity_id),
    update: (changed, { entity_id, revision }) => put({ ...toBody(changed), entity_id, revision }),
    create: (values) => put(toBody(values)),
  });
  const start = channel ? valuesOf(channel) : { ...NEW_CHANNEL, all_customers: isProvider };
  const storedRegion = channel && regionOf(channel);
  const form = useForm({
    initial: toTyped(start, storedRegion ?? 'us'),
    validate: (typed) => problemsOf(typed, storedRegion),
    onSubmit: (typed) => edit.save(fromTyped(typed)).then(onSaved),
  });
  const { kind } = form.values;
  const firstRow = useRef<HTMLDivElement>(null);
  // A refusal that belongs to no field is shown at the top, which may be scrolled out of sight.
  useEffect(() => {
    if (form.error) firstRow.current?.closest('form')?.scrollIntoView?.({ block: 'start' });
  }, [form.error, form.refusals]);

  return (
    <FormDialog
      title={channel ? `Change ${channel.label}` : 'Add a channel'}
      form={form}
      submitLabel="Save"
      onClose={onClose}
    >
      {edit.notice}
      <FieldPair ref={firstRow}>
        <SelectField
          {...form.field('kind')}
          label="Kind"
          options={KIND_CHOICES}
          disabled={Boolean(channel)}
        />
        <TextField {...form.field('label')} label="Name" placeholder={KINDS[kind]} />
      </FieldPair>
      <DestinationFields form={form} channel={channel} />
      <Part>
        <TopicFields form={form} />
        {isProvider && (
          <CheckboxField
            {...form.field('all_customers')}
            label={`For all customers of ${organization.name}`}
          />
        )}
      </Part>
      {followsOf(form.values) === 'incidents' && (
        <Part>
          <EscalationField form={form} channel={channel} channels={channels} />
        </Part>
      )}
      {kind === 'webhook' && (
        <Part>
          <HeadersField form={form} />
          {channel && (
            <CheckboxField {...form.field('renew_secret')} label="Make a new signing secret" />
          )}
          <TemplateFields form={form} />
        </Part>
      )}
    </FormDialog>
  );
}
