import type { AgentRollout } from '@redoubt/shared-contracts/rollouts';
import { Button, ignoreReportedError, useForm } from '@redoubt/shared-ui';
import {
  ConfirmDialog,
  FormDialog,
  plural,
  SelectField,
  useChange,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';

type Failed = 'retry' | 'leave';

const CHOICES = [
  {
    value: 'retry',
    label: 'Try them again',
    description: 'For when you have put the cause right.',
  },
  {
    value: 'leave',
    label: 'Leave them',
    description: 'They stay as they are, and no longer count towards a halt.',
  },
] as const;

interface ResumeDialogProps {
  failures: number;
  onResume: (failed: Failed) => Promise<unknown>;
  onClose: () => void;
}

function ResumeDialog({ failures, onResume, onClose }: ResumeDialogProps): ReactElement {
  const form = useForm<{ failed: Failed }>({
    initial: { failed: 'retry' },
    onSubmit: ({ failed }) => onResume(failed).then(onClose),
  });
  return (
    <FormDialog title="Resume the rollout?" form={form} submitLabel="Resume" onClose={onClose}>
      <span>
        The upgrade has failed on {plural(failures, 'host')}. Further failures halt it again.
      </span>
      <SelectField {...form.field('failed')} label="Hosts that failed" options={CHOICES} />
    </FormDialog>
  );
}

export function RolloutActions({ rollout }: { rollout: AgentRollout }): ReactNode {
  const { entity_id, state, hosts, version } = rollout;
  const change = useChange('rollout');
  const [dialog, setDialog] = useState<'resume' | 'cancel'>();
  if (!rollout.can_control || rollout.ended_at) return null;

  const call = { params: { entity_id }, query: { scope: 'managed' } } as const;
  const pause = (): Promise<AgentRollout> =>
    change({ path: '/rollouts/{entity_id}/pause', ...call });
  const cancel = (): Promise<AgentRollout> =>
    change({ path: '/rollouts/{entity_id}/cancel', ...call });
  const resume = (failed?: Failed): Promise<AgentRollout> =>
    change({ path: '/rollouts/{entity_id}/resume', ...call, body: { failed } });
  // The failures that halted it may all be of customers that have since left, and so are not shown.
  const mustChoose = state === 'halted' && hosts.failed > 0;
  const close = (): void => setDialog(undefined);
  return (
    <>
      {state === 'running' ? (
        <Button onClick={() => void pause().catch(ignoreReportedError)}>Pause</Button>
      ) : (
        <Button
          appearance="primary"
          onClick={() =>
            mustChoose
              ? setDialog('resume')
              : void resume(state === 'halted' ? 'leave' : undefined).catch(ignoreReportedError)
          }
        >
          {mustChoose ? 'Resume…' : 'Resume'}
        </Button>
      )}
      <Button onClick={() => setDialog('cancel')}>Cancel the rollout…</Button>
      {dialog === 'resume' && (
        <ResumeDialog failures={hosts.failed} onResume={resume} onClose={close} />
      )}
      {dialog === 'cancel' && (
        <ConfirmDialog
          title={`Cancel the rollout of ${version}?`}
          confirmLabel="Cancel the rollout"
          onConfirm={cancel}
          onClose={close}
        >
          <span>
            It skips {plural(hosts.waiting, 'waiting host')}, and cannot be resumed. An upgrade that
            has begun goes on, and upgraded hosts stay upgraded.
          </span>
        </ConfirmDialog>
      )}
    </>
  );
}
