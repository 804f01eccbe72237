import type { Severity } from '@redoubt/shared-contracts/findings';
import type {
  ChannelBody,
  ChannelKind,
  NotificationChannel,
} from '@redoubt/shared-contracts/notifications';
import { emailProblem, TextField, useApi, useForm, useOrganization } from '@redoubt/shared-ui';
import {
  CheckboxField,
  ChoicesField,
  FieldPair,
  FormDialog,
  SelectField,
  useChange,
  useSharedEdit,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { describeChannel, NEW_CHANNEL, toBody, valuesOf } from './channel-values';
import { CHANNELS } from './paths';

export const KINDS: Record<ChannelKind, string> = {
  mail: 'Mail',
  slack: 'Slack',
  webhook: 'Webhook',
};

const KIND_CHOICES = Object.entries(KINDS).map(([value, label]) => ({
  value: value as ChannelKind,
  label,
}));
const LEVELS: { value: Severity; label: string }[] = [
  { value: 'critical', label: 'Critical' },
  { value: 'high', label: 'High' },
  { value: 'medium', label: 'Medium' },
  { value: 'low', label: 'Low' },
];
const TOPICS = [
  { value: 'ransomware', label: 'Ransomware alerts' },
  { value: 'wiper', label: 'Wiper alerts' },
  { value: 'silent_agents', label: 'Agents that go silent' },
  { value: 'silent_sources', label: 'Sources of shipped logs that go silent' },
];

/** Also as a mail program lists them: `Help <help@example.com>; other@example.com`. */
export function addressesIn(typed: string): string[] {
  return typed
    .replace(/"[^"]*"/g, '')
    .split(/[,;\n]/)
    .flatMap((part) => /<(.*)>/.exec(part)?.[1] ?? part.trim().split(/\s+/))
    .filter(Boolean);
}

interface ChannelDialogProps {
  channel?: NotificationChannel;
  onSaved: (saved: NotificationChannel) => void;
  onClose: () => void;
}

export function ChannelDialog({ channel, onSaved, onClose }: ChannelDialogProps): ReactElement {
  const organization = useOrganization();
  const isProvider = organization.organization_type === 'mssp';
  const change = useChange('notification');
  const api = useApi();
  const put = (body: ChannelBody): Promise<NotificationChannel> =>
    change({ method: 'PUT', path: CHANNELS, body, quiet: true });
  const edit = useSharedEdit({
    row: channel,
    valuesOf,
    describe: describeChannel,
    reload: async ({ entity_id }) =>
      (await api({ path: CHANNELS, quiet: true })).find((each) => each.entity_id === entity_id),
    update: (changed, { entity_id, revision }) => put({ ...toBody(changed), entity_id, revision }),
    create: (values) => put(toBody(values)),
  });
  const start = channel ? valuesOf(channel) : { ...NEW_CHANNEL, all_customers: isProvider };
  const form = useForm({
    initial: {
      ...start,
      addresses: start.addresses.join(', '),
      digest_minutes: String(start.digest_minutes),
    },
    validate({ kind, addresses, digest_minutes }) {
      const wrong =
        kind === 'mail' && addressesIn(addresses).find((address) => emailProblem(address));
      const minutes = Number(digest_minutes);
      return {
        addresses: wrong && `"${wrong}" is not an address such as name@example.com.`,
        digest_minutes:
          !(Number.isInteger(minutes) && minutes >= 1 && minutes <= 1440) && 'From 1 to 1,440.',
      };
    },
    onSubmit: ({ addresses, url, digest_minutes, ...rest }) =>
      edit
        .save({
          ...rest,
          addresses: rest.kind === 'mail' ? addressesIn(addresses) : [],
          url: rest.kind === 'mail' ? '' : url.trim(),
          digest_minutes: Number(digest_minutes),
        })
        .then(onSaved),
  });
  const { kind } = form.values;
  const urlHint = channel?.url_host
    ? `Leave it empty to keep the one at ${channel.url_host}.`
    : kind === 'slack'
      ? `An incoming webhook. Leave it empty to use the Slack hook of ${organization.name}.`
      : 'It receives signed JSON by POST.';

  return (
    <FormDialog
      title={channel ? `Change ${channel.label}` : 'Add a channel'}
      form={form}
      submitLabel="Save"
      onClose={onClose}
    >
      {edit.notice}
      <FieldPair>
        <SelectField
          {...form.field('kind')}
          label="Kind"
          options={KIND_CHOICES}
          disabled={Boolean(channel)}
        />
        <TextField {...form.field('label')} label="Name" placeholder={KINDS[kind]} />
      </FieldPair>
      {kind === 'mail' ? (
        <TextField
          {...form.field('addresses')}
          label="Addresses"
          hint="Up to 20, with commas between."
        />
      ) : (
        <TextField
          {...form.field('url')}
          label="Address"
          hint={urlHint}
          placeholder="https://"
          autoComplete="off"
        />
      )}
      <ChoicesField {...form.field('variants')} label="Tell of" options={TOPICS} />
      <FieldPair>
        <SelectField {...form.field('min_severity')} label="From severity" options={LEVELS} />
        <TextField
          {...form.field('digest_minutes')}
          label="Minutes between messages"
          inputMode="numeric"
          hint="The first goes at once, and so does a graver one."
        />
      </FieldPair>
      {isProvider && (
        <CheckboxField
          {...form.field('all_customers')}
          label={`For all customers of ${organization.name}`}
        />
      )}
      {channel?.kind === 'webhook' && (
        <CheckboxField {...form.field('renew_secret')} label="Make a new signing secret" />
      )}
    </FormDialog>
  );
}
