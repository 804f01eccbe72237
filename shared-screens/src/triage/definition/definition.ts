import type { AlertGroup, AlertReference, Outbreak } from '@redoubt/shared-contracts/alerts';
import type { FilterOf } from '@redoubt/shared-ui/workbench';
import type { ComponentType } from 'react';
import type { ColumnContext, DrawerTab, ListColumn } from '../../data';
import type { QueueWording } from '../alerts/wording';
import type { AlertState, QueueView } from './view';

/** A button or menu item that acts on a `Target`: one alert, the selection or an outbreak. */
export interface BasicAction<Target> {
  label: string;
  /** Highlighted. For an outbreak, shown beside its menu. */
  primary?: boolean;
  /** Actions that are offered in turn, and name the same control, share one button. */
  control?: string;
  /** For an outbreak: the key that runs it on the row under the cursor. */
  key?: string;
  /** It changes nothing, so viewers are offered it too. */
  readOnly?: boolean;
  /** Without it, the action is always offered. */
  when?: (target: Target, state: AlertState) => boolean;
  run: (target: Target, view: QueueView) => void;
}

export interface QueueActionProps<Target> {
  target: Target;
  view: QueueView;
}

/** An action that needs hooks or its own markup is a component. Viewers are never offered one. */
export type QueueAction<Target> = BasicAction<Target> | ComponentType<QueueActionProps<Target>>;

export interface QueueShortcut {
  /** A `KeyboardEvent.key`. */
  key: string;
  description: string;
  when?: (state: AlertState) => boolean;
  /** It runs even with no alert to act on, and in the list of outbreaks too. */
  needsNoAlert?: boolean;
  /** `alerts` is the selection, or else the row under the cursor, which `next` follows. */
  run: (alerts: readonly AlertReference[], view: QueueView, next?: AlertGroup) => void;
}

export interface AlertColumnContext extends ColumnContext {
  state: AlertState;
  canAct: (group: AlertGroup) => boolean;
  run: (action: BasicAction<AlertGroup>, group: AlertGroup) => void;
}

export type AlertColumn = ListColumn<AlertGroup, AlertColumnContext>;

export interface AlertSectionProps {
  group: AlertGroup;
  view: QueueView;
  /** The function that switches to a tab, or undefined if the drawer has no such tab. */
  tabOpener: (id: string) => (() => void) | undefined;
}

export type AlertTab = DrawerTab<AlertGroup, AlertSectionProps>;

/** What a variant's remote supplies to `AlertQueue`. Each list is shown in its order. */
export interface QueueDefinition {
  title: string;
  wording: QueueWording;
  /** Buttons in the header. `to` is given without the variant's prefix. */
  links: readonly { label: string; to: string; hiddenFromViewers?: boolean }[];
  /** They follow the customer filter. */
  filters: readonly FilterOf<'/alerts/grouped/paginated'>[];
  columns: readonly AlertColumn[];
  phoneColumns: readonly AlertColumn[];
  selectionActions: readonly QueueAction<readonly AlertReference[]>[];
  shortcuts: readonly QueueShortcut[];
  drawer: { tabs: readonly AlertTab[]; actions: readonly QueueAction<AlertGroup>[] };
  /** The queue grouped by program. The actions get a column after the others. */
  outbreaks: {
    columns: readonly ListColumn<Outbreak>[];
    phoneColumns: readonly ListColumn<Outbreak>[];
    actions: readonly QueueAction<Outbreak>[];
  };
}
