import type { FileSensor } from '../../file-sensor';
import { ChangeReader } from './change-reader';
import { WindowsFolderWatcher } from './folder-watcher';
import { missesOldFolders } from './recursion-probe';

export const fileSensor: FileSensor = {
  open() {
    const reader = new ChangeReader();
    return {
      folders: new WindowsFolderWatcher(reader, !missesOldFolders(reader)),
      close: () => reader.close(),
    };
  },
};
