import { LeftOutHosts } from '@redoubt/shared-screens/triage';
import { Callout, Caption, useForm, useHost } from '@redoubt/shared-ui';
import { FormDialog, plural, printable, useChange } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { callTo } from '../story/call-to';
import type { HostProgress } from '../story/progress';
import type { DialogProps } from './dialog-props';

export function RestoreDialog({
  incident,
  progress,
  onClose,
}: DialogProps & { progress: HostProgress[] }): ReactElement {
  const { notify } = useHost();
  const change = useChange('incident', 'command');
  const ready = progress.filter(({ files }) => files?.restorable);
  const total = ready.reduce((sum, { files }) => sum + (files?.restorable ?? 0), 0);
  const running = ready.filter(({ host }) => host.running_processes > 0);
  const withoutCopies = progress.flatMap(({ host: { hostname }, files }) =>
    files && files.files > files.restorable + files.restored
      ? { hostname, reason: 'Some or all of their files have no copy.' }
      : [],
  );
  const form = useForm({
    initial: {},
    async onSubmit() {
      if (ready.length === 0) throw new Error('No file is left that can be restored from a copy.');
      const body = { agent_ids: ready.map(({ host }) => host.agent_id) };
      const { host_count, left_out } = await change({
        ...callTo(incident),
        path: '/incidents/{entity_id}/restore',
        body,
        quiet: true,
      });
      if (host_count > 0)
        notify({
          kind: 'success',
          message: `The restore is on its way to ${plural(host_count, 'host')}. The checklist follows it.`,
        });
      if (left_out.length > 0)
        throw new Error(
          printable(left_out.map(({ hostname, reason }) => `${hostname}: ${reason}`).join(' ')),
        );
      onClose();
    },
  });
  const [only] = ready.length === 1 ? ready : [];
  return (
    <FormDialog
      title="Restore files"
      form={form}
      submitLabel={`Restore ${plural(total, 'file')}`}
      onClose={onClose}
    >
      <span>
        On {only ? printable(only.host.hostname) : plural(ready.length, 'host')} of{' '}
        {incident.organization_name}. Each file gets back what it held before the attack, and is
        verified by its hash.
      </span>
      {running.length > 0 && (
        <Callout intent="warning" title="Contain it first.">
          A host refuses while the attack's process runs, as it may on{' '}
          {plural(running.length, 'host')}.
        </Callout>
      )}
      <LeftOutHosts title="These need a backup." hosts={withoutCopies} />
      <Caption>
        Nothing is destroyed. The attack's leftovers are moved into the store on each host, and a
        file that someone has changed since gets its original beside it.
      </Caption>
    </FormDialog>
  );
}
