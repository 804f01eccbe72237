import { hostLabel } from '@redoubt/shared-contracts/alert-labels';
import type { AlertReference } from '@redoubt/shared-contracts/alerts';
import type { ProcessCommandType } from '@redoubt/shared-contracts/commands';
import { Button, Callout, Spinner, toFailure } from '@redoubt/shared-ui';
import { ActionMenu, Dialog, MenuItem } from '@redoubt/shared-ui/workbench';
import {
  useEffect,
  useEffectEvent,
  useState,
  type ComponentProps,
  type PropsWithChildren,
  type ReactElement,
} from 'react';
import { HostCommandDialog } from '../command-dialogs/HostCommandDialog';
import { ProcessDialog } from '../command-dialogs/ProcessDialog';
import { useCommandSender } from '../command-dialogs/use-command-sender';

const RESPONSES = {
  suspend: 'Suspend the process',
  resume: 'Resume the process',
  kill: 'Kill the process',
  isolate: 'Isolate the host',
  release: 'Release the host',
  collect_diagnostics: 'Collect diagnostics',
};
export type Response = keyof typeof RESPONSES;

interface RespondItemsProps {
  onChoose: (response: Response) => void;
}

export function RespondItems({ onChoose }: RespondItemsProps): ReactElement[] {
  return Object.entries(RESPONSES).map(([response, label]) => (
    <MenuItem key={response} onClick={() => onChoose(response as Response)}>
      {label}…
    </MenuItem>
  ));
}

const hasAgent = ({ source }: AlertReference): boolean => source === 'agent';

interface RespondMenuProps extends RespondItemsProps {
  alerts: readonly AlertReference[];
  small?: boolean;
}

export function RespondMenu({ alerts, small, onChoose }: RespondMenuProps): ReactElement | null {
  if (!alerts.some(hasAgent)) return null;
  return (
    <ActionMenu label="Respond" small={small}>
      <RespondItems onChoose={onChoose} />
    </ActionMenu>
  );
}

interface RespondDialogProps<Type> {
  alerts: readonly AlertReference[];
  response: Type;
  onClose: () => void;
}

const NO_PROCESS: Record<ProcessCommandType, string> = {
  suspend:
    'Any process that the agent could name exactly is suspended already. Isolating a Linux host needs no process.',
  resume: 'No process of these alerts is suspended.',
  kill: 'The agent could name no process exactly. Isolating a Linux host needs none.',
};

const REVOKED =
  'The agent is revoked, so no command reaches it. This can only be done on the host itself.';

function UnavailableDialog({
  response,
  onClose,
  children,
}: PropsWithChildren<Omit<RespondDialogProps<Response>, 'alerts'>>): ReactElement {
  return (
    <Dialog
      title={RESPONSES[response]}
      onClose={onClose}
      actions={<Button onClick={onClose}>Close</Button>}
    >
      {children}
    </Dialog>
  );
}

/** Looks the processes up once, so that the command targets exactly those that the user confirmed. */
function ProcessResponseDialog({
  alerts,
  response,
  onClose,
}: RespondDialogProps<ProcessCommandType>): ReactElement {
  const { processesOf } = useCommandSender();
  const [found, setFound] = useState<ComponentProps<typeof ProcessDialog>['processes'] | string>();
  const lookUp = useEffectEvent(() => {
    processesOf(alerts).then(
      (all) =>
        setFound(
          all.filter(
            ({ suspended }) => response === 'kill' || suspended === (response === 'resume'),
          ),
        ),
      (error: unknown) => setFound(toFailure(error).message),
    );
  });
  useEffect(() => lookUp(), []);

  if (found === undefined)
    return (
      <Spinner
        delay={300}
        aria-label="Looking up the processes"
        style={{ position: 'absolute', inset: 0 }}
      />
    );
  if (typeof found !== 'string' && found.some(({ revoked }) => !revoked))
    return <ProcessDialog type={response} processes={found} onClose={onClose} />;
  return (
    <UnavailableDialog response={response} onClose={onClose}>
      {typeof found === 'string' ? (
        <Callout intent="error">{found}</Callout>
      ) : found.length > 0 ? (
        REVOKED
      ) : (
        `${NO_PROCESS[response]} Hosts that were removed are left out, as no command reaches them.`
      )}
    </UnavailableDialog>
  );
}

/** One confirmation for a response to any number of alerts. */
export function RespondDialog({
  alerts: chosen,
  response,
  onClose,
}: RespondDialogProps<Response>): ReactElement {
  const alerts = chosen.filter(hasAgent);
  if (alerts.length === 0)
    return (
      <UnavailableDialog response={response} onClose={onClose}>
        These hosts are monitor-only: they have no agent to take a command.
      </UnavailableDialog>
    );
  if (response === 'suspend' || response === 'resume' || response === 'kill')
    return <ProcessResponseDialog alerts={alerts} response={response} onClose={onClose} />;
  const hosts = new Map(
    alerts.map((alert) => [
      alert.agent_id,
      { ...alert, hostname: hostLabel(alert), alert_id: alert.entity_id },
    ]),
  );
  return <HostCommandDialog type={response} hosts={[...hosts.values()]} onClose={onClose} />;
}
