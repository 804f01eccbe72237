import type { FileSensor } from '../../file-sensor';
import { ChangeReader } from './change-reader';
import { WindowsFolderWatcher } from './folder-watcher';
import { handleLister } from './handles/open-files';
import { missesOldFolders } from './recursion-probe';

export const fileSensor: FileSensor = {
  open() {
    const reader = new ChangeReader();
    // Now, as an attack may be over in the time that it takes to start.
    handleLister.start();
    return {
      folders: new WindowsFolderWatcher(reader, !missesOldFolders(reader)),
      close: () => reader.close(),
    };
  },
};
