import { foldCase } from '../../../../paths';
import type { ProcessInspector } from '../../../processes';
import type { Holding } from './channel';
import { HandleLister } from './lister';

export const handleLister = new HandleLister();

/** Only handles that may change their file are listed. */
export const openFiles: Required<
  Pick<ProcessInspector, 'holdsOpenForWriting' | 'openFiles' | 'sampleWriters'>
> = {
  holdsOpenForWriting: (pid, path) => byPath(handleLister.ask({ pid })).has(foldCase(path)),
  openFiles: () => byPath(handleLister.ask({})),
  sampleWriters: (keepLookingMs) => byPath(handleLister.ask({ keepLookingMs })),
};

function byPath(holdings: Holding[] = []): Map<string, number[]> {
  const holders = new Map<string, number[]>();
  for (const [pid, path] of holdings) {
    holders.set(foldCase(path), [...new Set(holders.get(foldCase(path))).add(pid)]);
  }
  return holders;
}
