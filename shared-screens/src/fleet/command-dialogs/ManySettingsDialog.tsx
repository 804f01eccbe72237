import type { PolicySettings, SettingKey } from '@redoubt/shared-contracts/agent-settings';
import { AGENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { useForm } from '@redoubt/shared-ui';
import { SelectField, useAlertOnlyPreview } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { inBatches, useVariant } from '../../data';
import { CommandDialog, type CommandFormProps } from './CommandDialog';
import type { SettingCommand } from './host-commands';
import {
  bodyOf,
  firstKeyOf,
  isList,
  isNumber,
  numberProblem,
  toText,
  valueOf,
  type SettingFormValues,
} from './setting-values';
import { SettingFields } from './SettingFields';
import type { HostTarget } from './use-command-sender';

/** Each value is the field of the command that receives the list. */
const LIST_CHANGES = [
  { value: 'add', label: "Add these to each host's list" },
  { value: 'remove', label: "Take these off each host's list" },
  {
    value: 'value',
    label: "Replace each host's list with these",
    description: 'Whatever else a host has in its list is lost.',
  },
] as const;

interface Values extends SettingFormValues {
  change: (typeof LIST_CHANGES)[number]['value'];
}

export interface ManySettingsDialogProps extends CommandFormProps<SettingCommand> {
  hosts: readonly (HostTarget & { settings?: PolicySettings })[];
}

/** Applies one change to several hosts, whose current values may differ. */
export function ManySettingsDialog(props: ManySettingsDialogProps): ReactElement {
  const { type, recipients, hosts, onSend, onClose } = props;
  const firstKey = firstKeyOf(type, useVariant());

  function initialOf(key: SettingKey): string {
    const [value = '', ...others] = new Set(hosts.map(({ settings }) => toText(settings?.[key])));
    return isList(key) || others.length > 0 ? '' : value;
  }
  const fieldOf = ({ key, inherit, change }: Values): Values['change'] =>
    isList(key) && !inherit ? change : 'value';

  const form = useForm<Values>({
    initial: { key: firstKey, value: initialOf(firstKey), inherit: false, change: 'add' },
    validate(values) {
      const { key, value, inherit } = values;
      if (isNumber(key)) return { value: numberProblem(values) };
      if (inherit || value.trim()) return {};
      if (!isList(key)) return { value: 'Choose a value' };
      return { value: fieldOf(values) !== 'value' && 'Enter at least one line' };
    },
    async onSubmit(values): Promise<void> {
      await preview.confirm();
      await onSend(bodyOf(type, { key: values.key, [fieldOf(values)]: valueOf(values) }));
      onClose();
    },
  });
  const { key, value, inherit } = form.values;
  const wanted = valueOf(form.values);
  const isPreviewed = type === 'alert_only_mode' && (inherit || !!value);
  const preview = useAlertOnlyPreview(
    inBatches(isPreviewed ? hosts : [], AGENT_LIMITS.atOnce).map(({ organization, rows }) => ({
      in: organization,
      agents: { entity_ids: rows.map((host) => host.agent_id), settings: { [key]: wanted } },
    })),
    { isIntended: wanted === false },
  );

  return (
    <CommandDialog type={type} recipients={recipients} form={form} onClose={onClose}>
      <SettingFields
        type={type}
        setting={form.field('key')}
        value={form.field('value')}
        inherit={form.field('inherit')}
        initialOf={initialOf}
      >
        <SelectField {...form.field('change')} label="Change" options={LIST_CHANGES} />
      </SettingFields>
      {preview.notice}
    </CommandDialog>
  );
}
