import type { BodyOf } from '@redoubt/shared-contracts/api';
import type { ScriptAction, ScriptPolicy } from '@redoubt/shared-contracts/script-policies';
import { Callout, TextField, useForm } from '@redoubt/shared-ui';
import { CheckboxField, FieldPair, FormDialog, SelectField } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useCollection } from '../editing/collections';
import { useSharing } from '../editing/sharing';
import { useEdit } from '../editing/use-edit';
import type { EditorProps } from '../editing/use-row-actions';
import { RulePreview } from './RulePreview';
import { ACTIONS, ANY, ruleInWords } from './wording';

const ACTION_OPTIONS = Object.entries(ACTIONS).map(([value, { label, description }]) => ({
  value: value as ScriptAction,
  label,
  description,
}));

/** An empty choice is "any", and an empty place is the last. */
interface Values extends Record<
  'name' | 'hostgroup_id' | 'exec_script_id' | 'script_pattern' | 'priority',
  string
> {
  action: ScriptAction;
  shared: boolean;
}

function valuesOf(rule?: ScriptPolicy): Values {
  return {
    name: rule?.name ?? '',
    action: rule?.action ?? 'alert',
    hostgroup_id: rule?.hostgroup_id ?? '',
    exec_script_id: rule?.exec_script_id ?? '',
    script_pattern: rule?.script_pattern ?? '',
    shared: rule?.shared ?? false,
    priority: String(rule?.priority ?? ''),
  };
}

type RuleBody = BodyOf<'POST', '/script_policy'>;

function conditionsOf(values: Values): Omit<RuleBody, 'name' | 'action'> {
  return {
    hostgroup_id: values.hostgroup_id || null,
    exec_script_id: values.exec_script_id || null,
    script_pattern: values.script_pattern.trim() || null,
    shared: values.shared,
    priority: Number(values.priority) || undefined,
  };
}

const bodyOf = (values: Values): RuleBody => ({
  name: values.name,
  action: values.action,
  ...conditionsOf(values),
});

function optionsOf(
  any: string,
  rows: { entity_id: string; name: string }[] = [],
): { value: string; label: string }[] {
  return [
    { value: '', label: any },
    ...rows.map(({ entity_id, name }) => ({ value: entity_id, label: name })),
  ];
}

export function RuleDialog({ row, onClose }: EditorProps<ScriptPolicy>): ReactElement {
  const { canShare, isInherited } = useSharing();
  const groups = useCollection('/hostgroup');
  const interpreters = useCollection('/exec_script');
  const others = (useCollection('/script_policy').data ?? []).filter(
    (other) => other.entity_id !== row?.entity_id && !isInherited(other),
  );
  const { save, notice } = useEdit('/script_policy', {
    row,
    valuesOf: (rule) => bodyOf(valuesOf(rule)),
    createBody: (values) => values,
    updateBody: (changed) => changed,
    describe: ruleInWords,
    onSaved: onClose,
  });
  const form = useForm({
    initial: valuesOf(row),
    validate: ({ name }) => ({ name: !name.trim() && 'Enter a name' }),
    onSubmit: (values) => save(bodyOf(values)),
  });
  const { action, script_pattern } = form.values;
  const places = [
    ...others.map(({ name }, index) => ({ value: String(index + 1), label: `Before ${name}` })),
    { value: row ? String(others.length + 1) : '', label: 'Last' },
  ];

  return (
    <FormDialog
      title={row ? `Edit ${row.name}` : 'New rule'}
      form={form}
      submitLabel={row ? 'Save' : 'Create'}
      onClose={onClose}
    >
      {notice}
      <TextField {...form.field('name')} label="Name" autoComplete="off" />
      <FieldPair>
        <SelectField
          {...form.field('hostgroup_id')}
          label="Hosts"
          options={optionsOf(
            ANY.host,
            groups.data?.map((group) =>
              group.shared ? { ...group, name: `${group.name} (shared)` } : group,
            ),
          )}
        />
        <SelectField
          {...form.field('exec_script_id')}
          label="Interpreter"
          options={optionsOf(ANY.interpreter, interpreters.data)}
        />
      </FieldPair>
      <TextField
        {...form.field('script_pattern')}
        label="Script path"
        hint="* is any text: /tmp/*, *.vbs, C:\Users\*\Downloads\*. Leave it empty for every run."
        autoComplete="off"
      />
      <FieldPair>
        <SelectField {...form.field('action')} label="Action" options={ACTION_OPTIONS} />
        <SelectField
          {...form.field('priority')}
          label="Place"
          hint="The first rule that matches decides."
          options={places}
        />
      </FieldPair>
      {canShare && (
        <CheckboxField
          {...form.field('shared')}
          label="Share with all customers"
          hint="It also decides on their hosts, after their own rules. They see it and cannot change it."
        />
      )}
      {action === 'block' && !script_pattern.trim() && (
        <Callout intent="warning">
          Without a script path this also ends the system's own scripts, unless an earlier rule
          allows them.
        </Callout>
      )}
      <RulePreview conditions={{ ...conditionsOf(form.values), entity_id: row?.entity_id }} />
    </FormDialog>
  );
}
