import type { Severity } from '@redoubt/shared-contracts/findings';
import type {
  ResponseStep,
  ResponseTargets,
  TargetsInForce,
} from '@redoubt/shared-contracts/incidents';
import { INCIDENT_LIMITS } from '@redoubt/shared-contracts/limits';
import {
  Button,
  Callout,
  Loaded,
  TextField,
  useForm,
  useHost,
  useOrganization,
} from '@redoubt/shared-ui';
import {
  Dialog,
  Facts,
  FieldPair,
  formatDuration,
  FormDialog,
  useChange,
  useRead,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';

const TITLE = 'Response targets';
const LEVELS: [Severity, string][] = [
  ['critical', 'Critical'],
  ['high', 'High'],
  ['medium', 'Medium'],
  ['low', 'Low'],
];
const STEPS: ResponseStep[] = ['acknowledge', 'contain'];
const { least, most } = INCIDENT_LIMITS.targetMinutes;

/** By the API's name of each field, so that a refusal shows beside it. */
type Values = Record<string, string>;
const nameOf = (level: Severity, step: ResponseStep): string => `targets.${level}.${step}`;

function valuesOf(targets: ResponseTargets): Values {
  return Object.fromEntries(
    LEVELS.flatMap(([level]) =>
      STEPS.map((step) => [nameOf(level, step), String(targets[level][step])]),
    ),
  );
}

function describe(targets: ResponseTargets): Record<string, string> {
  const time = (minutes: number): string => formatDuration(minutes * 60_000);
  return Object.fromEntries(
    LEVELS.map(([level, label]) => [
      label,
      `Acknowledge in ${time(targets[level].acknowledge)}, contain in ${time(targets[level].contain)}`,
    ]),
  );
}

function TargetsForm({
  current,
  onClose,
}: {
  current: TargetsInForce;
  onClose: () => void;
}): ReactElement {
  const { notify } = useHost();
  const { name, organization_type } = useOrganization();
  const change = useChange('incident');
  const [opened] = useState(current);
  const form = useForm({
    initial: valuesOf(opened.targets),
    validate: (values) =>
      Object.fromEntries(
        Object.entries(values).map(([field, text]) => [
          field,
          !(/^\s*\d+\s*$/.test(text) && +text >= least && +text <= most) &&
            `Enter whole minutes, from ${least} to ${most}.`,
        ]),
      ),
    async onSubmit(values) {
      const of = (level: Severity): ResponseTargets[Severity] => ({
        acknowledge: Number(values[nameOf(level, 'acknowledge')]),
        contain: Number(values[nameOf(level, 'contain')]),
      });
      const targets = {
        critical: of('critical'),
        high: of('high'),
        medium: of('medium'),
        low: of('low'),
      };
      await change({
        method: 'PUT',
        path: '/incidents/targets',
        body: { targets, revision: current.revision },
        quiet: true,
      });
      notify({
        kind: 'success',
        message: 'The targets are saved, and apply to open incidents too.',
      });
      onClose();
    },
  });
  return (
    <FormDialog title={TITLE} form={form} submitLabel="Save" onClose={onClose}>
      <span>
        Minutes from an incident's first alert, for {name}
        {organization_type === 'mssp' && ' and all of its clients'}.
      </span>
      {current.revision !== opened.revision && !form.submitting && (
        <Callout intent="warning" title="Someone has just changed them. Saving replaces these:">
          <Facts facts={describe(current.targets)} />
        </Callout>
      )}
      {LEVELS.map(([level, label]) => (
        <FieldPair key={level}>
          {STEPS.map((step) => (
            <TextField
              key={step}
              {...form.field(nameOf(level, step))}
              label={`${label}: ${step}`}
              inputMode="numeric"
            />
          ))}
        </FieldPair>
      ))}
    </FormDialog>
  );
}

export function TargetsDialog({ onClose }: { onClose: () => void }): ReactElement | null {
  const { role, managed_by_name } = useOrganization();
  const source = useRead({ path: '/incidents/targets', quiet: true }, ['incident'], {
    dropWhenUnused: true,
  });
  if (!source.data && !source.error) return null;
  if (source.data && role === 'admin' && !managed_by_name)
    return <TargetsForm current={source.data} onClose={onClose} />;
  return (
    <Dialog title={TITLE} onClose={onClose} actions={<Button onClick={onClose}>Close</Button>}>
      <span>
        From an incident's first alert.{' '}
        {managed_by_name ? `${managed_by_name} sets them.` : 'An admin can change them.'}
      </span>
      <Loaded source={source} failed="The targets could not be loaded">
        {({ targets }) => <Facts facts={describe(targets)} />}
      </Loaded>
    </Dialog>
  );
}
