import type { Command } from '@redoubt/shared-contracts/commands';
import type { Restore } from '@redoubt/shared-contracts/restores';
import { Button, Caption, ignoreReportedError, Loaded, useHost } from '@redoubt/shared-ui';
import { Dialog, printable, Time, useChange, useRead } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { useCanAct, useVariant } from '../../data';
import { RespondDialog } from '../response/respond';
import { RestoreProgress } from './RestoreProgress';
import { useSendRestore } from './use-send-restore';
import { starterOf } from './wording';

/** A command's `restore_id` is its own id. */
export type RestoreRun = Pick<
  Restore,
  'organization_id' | 'agent_id' | 'hostname' | 'restore_id' | 'origin'
>;

/** No live event is sent when a restore falls silent. */
const POLLING = { everyMs: 30_000 };

interface RestoreRunDialogProps {
  run: RestoreRun;
  onClose: () => void;
}

function isIncomplete(command: Command | undefined, restore: Restore | undefined): boolean {
  if (restore?.state === 'running') return false;
  return command?.state === 'failed' || command?.state === 'expired';
}

/** Follows one restore, from its command to the result for each file. */
export function RestoreRunDialog({ run, onClose }: RestoreRunDialogProps): ReactElement {
  const { organization_id: organization, agent_id, hostname } = run;
  const { navigate } = useHost();
  const { prefix } = useVariant();
  const mayAct = useCanAct()(run);
  const change = useChange('command');
  const send = useSendRestore(run);
  const [restore_id, follow] = useState(run.restore_id);
  const [stopping, setStopping] = useState<'suspend' | 'kill'>();
  const restores = useRead(
    { path: `${prefix}/restores`, organization, query: { agent_id, restore_id }, quiet: true },
    ['command'],
    POLLING,
  );
  const sent = useRead(
    run.origin === 'command' && {
      path: `${prefix}/commands/{entity_id}`,
      params: { entity_id: restore_id },
      organization,
      quiet: true,
    },
    ['command'],
    POLLING,
  );
  const [command, restore] = [sent.data, restores.data?.[0]];

  if (stopping && command?.alert_id) {
    const alert = { ...run, entity_id: command.alert_id, agent_name: null, count: 1 };
    const alerts = [{ ...alert, source: 'agent' as const }];
    return (
      <RespondDialog alerts={alerts} response={stopping} onClose={() => setStopping(undefined)} />
    );
  }

  const stopButtons = command?.alert_id ? (
    <>
      <Button onClick={() => setStopping('suspend')}>Suspend the process…</Button>
      <Button onClick={() => setStopping('kill')}>Kill the process…</Button>
    </>
  ) : (
    <Button onClick={() => navigate(`${prefix}/alerts?org=${organization}&agent_id=${agent_id}`)}>
      {"Stop it from this host's alerts"}
    </Button>
  );
  // The agent gives its reason only as a sentence.
  const stillRuns = command?.state === 'failed' && /still run/i.test(command.result ?? '');

  function sendAgain({ data: { alert_id, incident_id, folder, paths } }: Command): void {
    send({ alert_id, incident_id, folder, paths }).then(
      ({ entity_id }) => follow(entity_id),
      ignoreReportedError,
    );
  }
  function cancel(): void {
    const body = { entity_id: restore_id };
    change({ path: `${prefix}/commands/cancel`, organization, body }).catch(ignoreReportedError);
  }
  const actions = (
    <>
      {mayAct && command && isIncomplete(command, restore) && (
        <Button onClick={() => sendAgain(command)}>Restore again</Button>
      )}
      {mayAct && command?.cancellable && <Button onClick={cancel}>Cancel the restore</Button>}
      <Button onClick={onClose}>Close</Button>
    </>
  );
  return (
    <Dialog title={`Restore on ${printable(hostname)}`} actions={actions} onClose={onClose}>
      {restore && (
        <Caption>
          {starterOf(restore)}, <Time value={restore.started_at} exact />
        </Caption>
      )}
      {/* Retention can remove a command before its restore. */}
      <Loaded<unknown>
        source={restore || command || restores.error ? restores : sent}
        failed="The restore could not be loaded"
      >
        {() => (
          <RestoreProgress
            command={command}
            restore={restore}
            remedy={mayAct && stillRuns && stopButtons}
          />
        )}
      </Loaded>
    </Dialog>
  );
}
