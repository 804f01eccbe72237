import type {
  ResolvedSetting,
  SettingName,
  SettingsBody,
  SettingSource,
  SettingValue,
} from '@redoubt/shared-contracts/settings';
import { Callout, Muted, TextField, toFailure, useApi, useForm, useHost } from '@redoubt/shared-ui';
import {
  CheckboxField,
  FormDialog,
  SelectField,
  TextAreaField,
  useAlertOnlyPreview,
  useChange,
  useSharedEdit,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Overrides } from './Overrides';
import { fromText, inWords, sourceInWords, toText, WORDING } from './wording';

/** The layer that is being looked at, as the API names it. */
export type SettingsLayer = { layer?: 'provider'; hostgroup_id?: string; agent_id?: string };

export function sourceOf({ layer, hostgroup_id, agent_id }: SettingsLayer): SettingSource {
  return layer ?? (agent_id ? 'agent' : hostgroup_id ? 'hostgroup' : 'organization');
}

interface SettingDialogProps {
  setting: ResolvedSetting;
  place: SettingsLayer;
  targetName: string;
  onClose: () => void;
}

interface Values {
  value: SettingValue;
  inherit: boolean;
  locked: boolean;
}

function bodyOf(
  key: SettingName,
  place: SettingsLayer,
  { value, inherit, locked }: Values,
): SettingsBody {
  const locks = place.layer === 'provider' ? { [key]: locked } : {};
  return { ...place, settings: { [key]: inherit ? null : value }, locks };
}

function describe(setting: ResolvedSetting): Record<string, string> {
  return {
    Value: inWords(setting.key, setting.value),
    'Comes from': sourceInWords(setting),
    Locked: setting.locked ? 'Yes' : 'No',
  };
}

export function SettingDialog({
  setting,
  place,
  targetName,
  onClose,
}: SettingDialogProps): ReactElement {
  const { notify } = useHost();
  const api = useApi();
  const change = useChange('policy', 'organization', 'agent');
  const { key, inherited } = setting;
  const { label, help, choices, unit } = WORDING[key];
  const isProvider = place.layer === 'provider';
  const isList = Array.isArray(inherited);
  const isMode = key.endsWith('alert_only_mode');

  const edit = useSharedEdit<ResolvedSetting, Values>({
    row: setting,
    valuesOf: ({ value, locked }) => ({ value, locked, inherit: false }),
    describe,
    async reload() {
      const effective = await api({ path: '/settings', query: place, quiet: true });
      return effective.settings.find((each) => each.key === key);
    },
    async update(changed, current): Promise<void> {
      const body = bodyOf(key, place, { ...current, inherit: false, ...changed });
      if (isMode) await preview.confirm([{ settings: body }]);
      await change({
        method: 'PUT',
        path: '/settings',
        body: { ...body, revision: current.revision },
        quiet: true,
      }).catch(throwAsValueError);
    },
  });
  const form = useForm({
    initial: { value: toText(setting.value), inherit: false, locked: setting.locked },
    async onSubmit(values) {
      await edit.save({ ...values, value: fromText(values.value, inherited) });
      notify({ kind: 'success', message: `${label}: saved for ${targetName}.` });
      onClose();
    },
  });
  const { inherit } = form.values;
  const next = inherit ? inherited : fromText(form.values.value, inherited);
  const isIntended = isMode && !inherit && next === false && setting.value === true;
  const preview = useAlertOnlyPreview(
    isMode ? [{ settings: bodyOf(key, place, { ...form.values, value: next }) }] : [],
    { isIntended },
  );
  const field = { ...form.field('value'), label: unit ? `${label}, in ${unit}s` : label };

  return (
    <FormDialog
      title={label}
      form={form}
      submitLabel={isIntended || preview.leaves ? 'Leave alert-only mode' : 'Save'}
      onClose={onClose}
    >
      {edit.notice}
      <span>
        For <strong>{targetName}</strong>. <Muted>{help}</Muted>
      </span>
      {!inherit && choices && (
        <SelectField
          {...field}
          options={Object.entries(choices).map(([value, text]) => ({ value, label: text }))}
        />
      )}
      {!inherit && !choices && !isList && (
        <TextField {...field} inputMode={unit && 'numeric'} autoComplete="off" />
      )}
      {!inherit && isList && <TextAreaField {...field} rows={5} />}
      {setting.source === sourceOf(place) && (
        <CheckboxField
          {...form.field('inherit')}
          label={isProvider ? 'Use the built-in default' : 'Use the inherited value'}
          hint={inWords(key, inherited)}
        />
      )}
      {isProvider && (
        <CheckboxField
          {...form.field('locked')}
          label="Lock it"
          hint="No client, host group or host can then have a value of its own."
        />
      )}
      {unit === 'day' && key.startsWith('keep_') && Number(next) < Number(setting.value) && (
        <Callout intent="warning">
          This is shorter than before. What is older than {inWords(key, next)} will be deleted for
          good.
        </Callout>
      )}
      <Overrides setting={setting} />
      {preview.notice}
    </FormDialog>
  );
}

/** The API names the setting. The form has one field for it. */
function throwAsValueError(error: unknown): never {
  const { field, message } = toFailure(error);
  if (!field?.startsWith('settings.')) throw error;
  throw Object.assign(new Error(message), { field: 'value' });
}
