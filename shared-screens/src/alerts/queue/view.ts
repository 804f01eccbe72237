import type { Query } from '@redoubt/shared-contracts/host';
import type { ListControl } from '@redoubt/shared-ui/workbench';
import type { ListScope } from '../../data';
import type { Desk } from '../triage/use-desk';

/** The value of the `dismissed` parameter. */
export type AlertState = 'false' | 'true' | 'any';

/** What the parts of the queue share. */
export interface QueueView {
  list: ListControl;
  scope: ListScope;
  state: AlertState;
  /** Which alerts are meant: search, filters, scope and state. */
  query: Query;
  desk: Desk;
}

export function stateIn(url: URLSearchParams): AlertState {
  const given = url.get('dismissed');
  return given === 'true' || given === 'any' ? given : 'false';
}

/** The groups that the user has just moved out of the list on screen, which may still have them. */
export function movedAway({ state, desk }: QueueView): string[] {
  if (state === 'any') return [];
  return [...desk.triage.moved].flatMap(([id, dismissed]) =>
    String(dismissed) === state ? [] : id,
  );
}
