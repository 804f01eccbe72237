import type { Verdict } from '@redoubt/shared-contracts/alerts';
import type { ClosedIncident } from '@redoubt/shared-contracts/incidents';
import { TRIAGE_LIMITS } from '@redoubt/shared-contracts/limits';
import { draftField, useNoteDraft, VERDICT_CHOICES } from '@redoubt/shared-screens/triage';
import { Callout, ignoreReportedError, useForm, useHost } from '@redoubt/shared-ui';
import {
  FormDialog,
  plural,
  SelectField,
  TextAreaField,
  useChange,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { callTo } from '../story/call-to';
import type { HostProgress } from '../story/progress';
import type { DialogProps } from './dialog-props';

function describeClosing({ incident, alert_ids, unseen }: ClosedIncident): string {
  const dismissed = `Dismissed ${plural(alert_ids.length, 'alert')}`;
  const news = `${plural(unseen, 'alert')} arrived or grew meanwhile`;
  if (incident.state !== 'closed')
    return `${dismissed}. ${news}, so incident #${incident.number} stays open.`;
  return `${dismissed}, and closed incident #${incident.number}.${unseen ? ` ${news}, and will be in a new one.` : ''}`;
}

function warningsFor(progress: HostProgress[], verdict: Verdict | ''): string[] {
  const hosts = (test: (each: HostProgress) => unknown): number => progress.filter(test).length;
  const isHarmless = verdict === 'benign' || verdict === 'false_positive';
  const counts: [number, string][] = isHarmless
    ? [
        [
          hosts(({ host }) => host.isolated_until ?? host.contained_by.includes('suspended')),
          'Closing does not resume or release what was stopped on',
        ],
      ]
    : [
        [hosts(({ contained }) => contained.stage !== 'done'), 'It is not contained on'],
        [
          hosts(({ restored }) => restored && !['done', 'none'].includes(restored.stage)),
          'Files are not restored on',
        ],
      ];
  return counts.flatMap(([count, text]) => (count > 0 ? `${text} ${plural(count, 'host')}.` : []));
}

export function CloseDialog({
  incident,
  progress,
  onClose,
}: DialogProps & { progress: HostProgress[] }): ReactElement {
  const { notify } = useHost();
  const change = useChange('incident', 'alert', 'wiper_alert');
  const draft = useNoteDraft([incident]);
  // What was on screen when the analyst decided. Whatever comes later stays open.
  const [seen] = useState(() =>
    incident.hosts.flatMap(({ alerts }) => alerts).filter(({ dismissed }) => !dismissed),
  );

  function undo(alert_ids: string[]): void {
    change({
      ...callTo(incident),
      path: '/incidents/{entity_id}/reopen',
      body: { alert_ids },
    }).then(
      ({ number }) =>
        notify({
          kind: 'success',
          message: `Incident #${number} and its alerts are open again.`,
          replaces: 'closing',
        }),
      ignoreReportedError,
    );
  }
  const form = useForm<{ verdict: Verdict | ''; note: string }>({
    initial: { verdict: '', note: '' },
    validate: ({ verdict }) => ({ verdict: !verdict && 'Choose a verdict.' }),
    async onSubmit({ verdict }) {
      const seen_counts = Object.fromEntries(
        seen.map(({ entity_id, count }) => [entity_id, count]),
      );
      const body = { verdict: verdict as Verdict, note: draft.text, seen_counts };
      const closed = await change({
        ...callTo(incident),
        path: '/incidents/{entity_id}/close',
        body,
        quiet: true,
      });
      draft.clear();
      notify({
        ...(closed.unseen > 0 ? { kind: 'info', title: 'There is more' } : { kind: 'success' }),
        message: describeClosing(closed),
        action:
          closed.alert_ids.length > 0
            ? { label: 'Undo', run: () => undo(closed.alert_ids) }
            : undefined,
        replaces: 'closing',
      });
      onClose();
    },
  });
  const warnings = warningsFor(progress, form.values.verdict);
  return (
    <FormDialog
      title={`Close incident #${incident.number}`}
      form={form}
      submitLabel="Close the incident"
      onClose={onClose}
    >
      <span>
        This dismisses {plural(seen.length, 'alert')} of {incident.organization_name}. Whatever
        arrives meanwhile stays open.
      </span>
      <SelectField
        {...form.field('verdict')}
        label="Verdict"
        options={[{ value: '', label: 'Choose…' }, ...VERDICT_CHOICES]}
      />
      <TextAreaField
        {...draftField(form.field('note'), draft)}
        label="Closing note"
        maxLength={TRIAGE_LIMITS.note}
      />
      {warnings.length > 0 && <Callout intent="warning">{warnings.join(' ')}</Callout>}
    </FormDialog>
  );
}
