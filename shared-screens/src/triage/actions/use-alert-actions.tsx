import type { AlertGroup, AlertReference } from '@redoubt/shared-contracts/alerts';
import type { QueryOf, VariantPrefix } from '@redoubt/shared-contracts/api';
import { ignoreReportedError, useApi, useSession } from '@redoubt/shared-ui';
import type { ListControl, SelectionControl } from '@redoubt/shared-ui/workbench';
import { useState, type ReactNode } from 'react';
import { lazyPart, useScope, useVariant } from '../../data';
import { RespondDialog, useResumeOffer, type Response } from '../../fleet';
import { AssignDialog, DismissDialog, NoteDialog } from './dialogs';
import { useTriage, type Triage } from './use-triage';

const AllowAlertDialog = lazyPart(
  async () => (await import('../allow-list/AllowAlertDialog')).AllowAlertDialog,
);

type Alerts = readonly AlertReference[];

export type AlertQuery = QueryOf<'GET', `${VariantPrefix}/alerts/grouped/matching`>;

const DIALOGS = { dismiss: DismissDialog, assign: AssignDialog, note: NoteDialog };

type DialogRequest =
  | { kind: keyof typeof DIALOGS; alerts: Alerts }
  | { kind: 'respond'; alerts: Alerts; response: Response }
  | { kind: 'allow'; alert: AlertGroup }
  /** A remote's own dialog. */
  | { kind: 'custom'; render: (onClose: () => void) => ReactNode };

/** The operations on alerts, shared by the rows, the selection, the drawer and the shortcuts. */
export interface AlertActions {
  triage: Triage;
  openDialog: (requested: DialogRequest) => void;
  /** Dismisses immediately, without a verdict. `next` replaces the alert in the drawer. */
  dismiss: (alerts: Alerts, next?: AlertGroup) => void;
  reopen: (alerts: Alerts) => void;
  assignToSelf: (alerts: Alerts) => void;
  /** Every alert that matches at this moment. */
  fetchMatching: (query: AlertQuery) => Promise<Alerts>;
  fetchAlert: (id: string) => Promise<AlertGroup>;
  dialog: ReactNode;
}

export function useAlertActions(
  list: ListControl,
  selection: SelectionControl<AlertReference>,
): AlertActions {
  const api = useApi();
  const { user } = useSession();
  const { prefix } = useVariant();
  const scope = useScope();
  const [requested, openDialog] = useState<DialogRequest | null>(null);
  const offerResume = useResumeOffer((alerts) =>
    openDialog({ kind: 'respond', alerts, response: 'resume' }),
  );
  const triage = useTriage(offerResume);
  const close = (): void => openDialog(null);

  function deselect(alerts: Alerts, next?: AlertGroup): void {
    selection.set(alerts, false);
    if (alerts.some((alert) => alert.entity_id === list.openId)) list.open(next?.entity_id ?? null);
  }

  function dialogFor(dialog: DialogRequest): ReactNode {
    if (dialog.kind === 'custom') return dialog.render(close);
    if (dialog.kind === 'respond') return <RespondDialog {...dialog} onClose={close} />;
    if (dialog.kind === 'allow') {
      return (
        <AllowAlertDialog
          key={dialog.alert.entity_id}
          alert={dialog.alert}
          onClose={close}
          onSaved={({ closed_alerts }, previewed) => {
            const closed = previewed.filter((alert) => closed_alerts.includes(alert.entity_id));
            deselect(closed);
            offerResume(closed);
          }}
        />
      );
    }
    const Dialog = DIALOGS[dialog.kind];
    function onDone(): void {
      close();
      if (dialog.kind === 'dismiss') deselect(dialog.alerts);
    }
    return <Dialog alerts={dialog.alerts} triage={triage} onDone={onDone} onClose={close} />;
  }

  return {
    triage,
    openDialog,
    dismiss(alerts, next) {
      triage.dismiss(alerts).catch(ignoreReportedError);
      deselect(alerts, next);
    },
    reopen(alerts) {
      triage.reopen(alerts).catch(ignoreReportedError);
      deselect(alerts);
    },
    assignToSelf: (alerts) =>
      void triage
        .assign(alerts, { entity_id: user.entity_id, name: user.full_name })
        .catch(ignoreReportedError),
    fetchMatching: (query) => api({ path: `${prefix}/alerts/grouped/matching`, query }),
    fetchAlert: (id) =>
      api({
        path: `${prefix}/alerts/grouped/{entity_id}`,
        params: { entity_id: id },
        query: { scope },
      }),
    dialog: requested && dialogFor(requested),
  };
}
