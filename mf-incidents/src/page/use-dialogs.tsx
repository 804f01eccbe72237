import type { IncidentDetails } from '@redoubt/shared-contracts/incidents';
import { ContainDialog } from '@redoubt/shared-screens/triage';
import { useState, type ReactNode } from 'react';
import { CloseDialog } from '../dialogs/CloseDialog';
import { MergeDialog } from '../dialogs/MergeDialog';
import { RestoreDialog } from '../dialogs/RestoreDialog';
import { SplitAlertDialog, SplitHostsDialog } from '../dialogs/split-dialogs';
import { SummaryDialog } from '../dialogs/SummaryDialog';
import { TicketDialog } from '../dialogs/TicketDialog';
import type { HostProgress } from '../story/progress';

export type DialogRequest =
  | { kind: 'contain' | 'close' | 'merge' | 'split' | 'summary' | 'ticket' }
  | { kind: 'restore'; agentId?: string }
  | { kind: 'split-alert'; alert: { entity_id: string; summary: string } };

/** What the page's parts are given. */
export interface PartProps {
  incident: IncidentDetails;
  /** False for a viewer. */
  mayAct: boolean;
  open: (request: DialogRequest) => void;
}

/** The page holds its dialogs, so that one stays open when a colleague's change removes the button that opened it. */
export function useDialogs(
  incident: IncidentDetails,
  progress: HostProgress[],
): { open: PartProps['open']; dialog: ReactNode } {
  const [request, open] = useState<DialogRequest>();
  const props = { incident, onClose: () => open(undefined) };

  function dialogFor(wanted: DialogRequest): ReactNode {
    switch (wanted.kind) {
      case 'contain':
        return <ContainDialog {...props} />;
      case 'restore':
        return (
          <RestoreDialog
            {...props}
            progress={progress.filter(
              ({ host }) => host.agent_id === (wanted.agentId ?? host.agent_id),
            )}
          />
        );
      case 'close':
        return <CloseDialog {...props} progress={progress} />;
      case 'merge':
        return <MergeDialog {...props} />;
      case 'split':
        return <SplitHostsDialog {...props} />;
      case 'split-alert':
        return <SplitAlertDialog {...props} alert={wanted.alert} />;
      case 'summary':
        return <SummaryDialog {...props} />;
      case 'ticket':
        return <TicketDialog {...props} />;
    }
  }
  return { open, dialog: request && dialogFor(request) };
}
