import fs from 'node:fs';
import { attempt } from '../../../failure';
import { toBytes, type RawPath } from '../../raw-path';
import type { ChangeListener, ChangeReader } from './change-reader';

const AFTER_REMOVAL_MS = 20;
const WHILE_EMPTY_MS = 1000;

/**
 * Watches one folder, where recursion cannot be used. A deleted folder stays until its last handle
 * is closed, and nothing reports that it waits. So an empty one is closed and opened again now and
 * then, and `onGap` is called if it may have changed meanwhile. Returns what ends the watch.
 */
export function watchSingleFolder(
  reader: ChangeReader,
  path: RawPath,
  listener: ChangeListener,
  onGap: () => void,
): () => void {
  let timer: NodeJS.Timeout | undefined;
  let [hasChanged, hasEnded] = [true, false];
  const isEmpty = (): boolean => attempt(() => fs.readdirSync(toBytes(path)).length) === 0;
  const renewIn = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(renew, ms).unref();
  };
  const open = (): (() => void) =>
    reader.watch(path, false, {
      ...listener,
      onChange(name, action) {
        hasChanged = true;
        if (action === 'removed' || action === 'movedOut') renewIn(AFTER_REMOVAL_MS);
        listener.onChange(name, action);
      },
    });
  let end = open();

  function renew(): void {
    if (!isEmpty()) return;
    renewIn(WHILE_EMPTY_MS);
    reader.drain();
    if (hasEnded) return;
    end();
    // Even if it is gone: the last removals may not have been reported before the watch ended.
    if (hasChanged) onGap();
    hasChanged = false;
    try {
      end = open();
      if (!isEmpty()) onGap();
    } catch (error) {
      clearTimeout(timer);
      // Its parent reports that it is gone.
      if (fs.existsSync(toBytes(path))) listener.onError(error);
      else onGap();
    }
  }

  renewIn(WHILE_EMPTY_MS);
  return () => {
    hasEnded = true;
    clearTimeout(timer);
    end();
  };
}
