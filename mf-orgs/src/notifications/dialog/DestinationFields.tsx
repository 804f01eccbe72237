import type { NotificationChannel } from '@redoubt/shared-contracts/notifications';
import { PasswordField, TextField, useOrganization } from '@redoubt/shared-ui';
import { FieldPair, SelectField } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { regionOf, type Region } from '../channel-values';
import type { ChannelForm } from './channel-form';

const REGIONS: { value: Region; label: string }[] = [
  { value: 'us', label: 'United States' },
  { value: 'eu', label: 'Europe' },
  { value: 'other', label: 'Another address' },
];

interface DestinationFieldsProps {
  form: ChannelForm;
  channel?: NotificationChannel;
}

/** Where its messages go. */
export function DestinationFields({ form, channel }: DestinationFieldsProps): ReactElement {
  const organization = useOrganization();
  const { kind, region } = form.values;
  if (kind === 'mail')
    return (
      <TextField
        {...form.field('addresses')}
        label="Addresses"
        hint="Up to 20, with commas between."
      />
    );

  const hints = {
    slack: `An incoming webhook. Leave it empty to use the Slack hook of ${organization.name}.`,
    teams: 'That of a Teams workflow which starts when a webhook request is received.',
    pagerduty: 'It receives the events of the Events API v2.',
    webhook: 'It receives signed JSON by POST.',
  };
  const kept = channel && regionOf(channel) === 'other' && channel.url_host;
  const address = (
    <TextField
      {...form.field('url')}
      label="Address"
      hint={kept ? `Leave it empty to keep the one at ${kept}.` : hints[kind]}
      placeholder="https://"
      autoComplete="off"
    />
  );
  if (kind !== 'pagerduty') return address;
  return (
    <>
      <FieldPair>
        <PasswordField
          {...form.field('routing_key')}
          label="Integration key"
          hint={
            channel?.url_host ? 'Leave it empty to keep it.' : 'Of an Events API v2 integration.'
          }
          autoComplete="new-password"
        />
        <SelectField {...form.field('region')} label="Region" options={REGIONS} />
      </FieldPair>
      {region === 'other' && address}
    </>
  );
}
