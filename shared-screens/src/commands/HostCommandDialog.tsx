import type { PolicySettings } from '@redoubt/shared-contracts/agent-settings';
import type { CommandBatch } from '@redoubt/shared-contracts/commands';
import { useForm, useHost, useOrganization } from '@redoubt/shared-ui';
import {
  CheckboxField,
  FormDialog,
  plural,
  printable,
  SelectField,
  TextAreaField,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useChange, useVariant } from '../data';
import { useCustomerNames } from '../data/use-customer-names';
import {
  asText,
  bodyOf,
  EFFECTS,
  SETTINGS,
  type CommandValues,
  type HostCommand,
} from './host-commands';
import { useSender, type HostAt } from './use-sender';
import { COMMAND_NAMES } from './wording';

const choices = (labels: Record<string, string>): { value: string; label: string }[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

const ON_OFF = choices({ true: 'On', false: 'Off' });
const LEVELS = choices({ low: 'Low', normal: 'Normal', high: 'High' });
const DURATIONS = choices({
  15: '15 minutes',
  60: '1 hour',
  240: '4 hours',
  1440: '1 day',
  10080: '7 days',
});
const FIRST_VALUES = { watch_folders: '', exclusions: '', sensitivity: 'normal', decoys: 'false' };

interface HostCommandDialogProps {
  type: HostCommand;
  /** Without them, every agent of the tab's organization. */
  hosts?: readonly HostAt[];
  /** What is in force, where the recipients have it in common. */
  current?: PolicySettings & { mode: boolean };
  onClose: () => void;
}

export function HostCommandDialog({
  type,
  hosts,
  current,
  onClose,
}: HostCommandDialogProps): ReactElement {
  const { navigate } = useHost();
  const { prefix, name: variant } = useVariant();
  const organization = useOrganization();
  const customers = useCustomerNames(hosts ?? []);
  const { toHosts } = useSender();
  const change = useChange('command', 'agent', 'organization');
  const valueOf = (key: CommandValues['key']): string =>
    current ? asText(current[key]) : FIRST_VALUES[key];

  const form = useForm<CommandValues>({
    initial: {
      key: 'watch_folders',
      value: type === 'setting' ? valueOf('watch_folders') : String(current?.mode ?? true),
      inherit: false,
      minutes: '60',
    },
    async onSubmit(values) {
      const body = bodyOf(type, values, variant);
      if (hosts) await toHosts(body, hosts);
      else {
        const batch = await change<CommandBatch>({
          path: `${prefix}/command/organization`,
          body,
          quiet: true,
        });
        if (batch.agents > 0) navigate(`${prefix}/agents/commands?batch_id=${batch.batch_id}`);
      }
      onClose();
    },
  });
  const { key, inherit } = form.values;
  const [value, keyField] = [form.field('value'), form.field('key')];
  const isList = key === 'watch_folders' || key === 'exclusions';
  const whom = hosts
    ? `${hosts.length === 1 ? printable(hosts[0]?.hostname ?? '') : plural(hosts.length, 'host')}, of ${customers}`
    : `every agent of ${organization.name}`;

  return (
    <FormDialog
      title={COMMAND_NAMES[type]}
      form={form}
      submitLabel={type === 'isolate' ? 'Isolate' : 'Send'}
      destructive={type === 'isolate'}
      onClose={onClose}
    >
      <span>
        For <strong>{whom}</strong>. {EFFECTS[type]}
      </span>
      {type === 'isolate' && (
        <SelectField
          {...form.field('minutes')}
          label="Release by itself after"
          options={DURATIONS}
        />
      )}
      {type === 'setting' && (
        <SelectField
          {...keyField}
          label="Setting"
          options={SETTINGS}
          onChange={(chosen) => {
            keyField.onChange(chosen);
            value.onChange(valueOf(chosen));
          }}
        />
      )}
      {!inherit && type === 'alert_only_mode' && (
        <SelectField {...value} label="Alert-only mode" options={ON_OFF} />
      )}
      {!inherit &&
        type === 'setting' &&
        (isList ? (
          <TextAreaField {...value} label="Value" rows={5} />
        ) : (
          <SelectField {...value} label="Value" options={key === 'decoys' ? ON_OFF : LEVELS} />
        ))}
      {hosts && (type === 'setting' || type === 'alert_only_mode') && (
        <CheckboxField {...form.field('inherit')} label="Follow the organization's setting" />
      )}
    </FormDialog>
  );
}
