import type { Query } from '@redoubt/shared-contracts/host';
import { useHost } from '@redoubt/shared-ui';
import { saveFile } from '@redoubt/shared-ui/workbench';
import { useState } from 'react';
import { told } from './api';

interface Download {
  busy: boolean;
  start: (name: string, path: string, query: Query) => void;
}

/** Saves an export. A failure is told in a toast, and saves nothing. */
export function useDownload(): Download {
  const { request } = useHost();
  const [busy, setBusy] = useState(false);
  return {
    busy,
    start(name, path, query) {
      setBusy(true);
      request<Blob>({ path, query, file: true })
        .then((content) => saveFile(name, content), told)
        .finally(() => setBusy(false));
    },
  };
}
