import { useEffectEvent, useLayoutEffect } from 'react';
import { usePreferences } from '../preferences';

/** By `KeyboardEvent.key`, so Shift+E is `E`. */
export type Hotkeys = Record<string, (() => void) | false | undefined>;

const KEY_HANDLING_ELEMENTS =
  'input:not([type=checkbox]), textarea, select, [role=dialog], [role=alertdialog], [role=menu]';

/** Single keys that work anywhere on the screen, except while typing or in a dialog or menu. */
export function useHotkeys(hotkeys: Hotkeys): void {
  const enabled = usePreferences().shortcuts === 'on';
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const act = Object.hasOwn(hotkeys, event.key) && hotkeys[event.key];
    if (!act || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest(KEY_HANDLING_ELEMENTS)) return;
    event.preventDefault();
    // A key that is held down may move, and must not act on row after row.
    if (!event.repeat || event.key === 'j' || event.key === 'k') act();
  });
  // A passive effect would miss a key that is pressed as the screen appears.
  useLayoutEffect(() => {
    if (!enabled) return;
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [enabled]);
}
