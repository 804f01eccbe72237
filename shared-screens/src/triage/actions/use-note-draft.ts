import { useSession, type FieldControl } from '@redoubt/shared-ui';
import { useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

interface NoteDraft {
  text: string;
  write: (text: string) => void;
  /** Call after saving. Text typed since then is kept. */
  clear: () => void;
}

/**
 * The user's unsaved note on these alerts, or on an incident. The drawer and the dialogs share it. It is kept in
 * sessionStorage, so it survives closing the drawer, losing the row and reloading the page.
 */
export function useNoteDraft(alerts: readonly { entity_id: string }[]): NoteDraft {
  const { user } = useSession();
  const key = `redoubt_note_draft:${user.entity_id}:${alerts[0]?.entity_id}:${alerts.length}`;
  const read = (): string => sessionStorage.getItem(key) ?? '';
  const text = useSyncExternalStore(subscribe, read);
  function write(typed: string): void {
    if (typed) sessionStorage.setItem(key, typed);
    else sessionStorage.removeItem(key);
    for (const listener of listeners) listener();
  }
  return {
    text,
    write,
    clear() {
      if (read() === text) write('');
    },
  };
}

/** A field whose validation messages come from the form, and whose text comes from the draft. */
export function draftField(field: FieldControl<string>, draft: NoteDraft): FieldControl<string> {
  return {
    ...field,
    value: draft.text,
    onChange(text) {
      field.onChange(text);
      draft.write(text);
    },
  };
}
