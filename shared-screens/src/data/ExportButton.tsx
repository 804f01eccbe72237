import { ArrowDownloadRegular } from '@fluentui/react-icons/svg/arrow-download';
import type { Query } from '@redoubt/shared-contracts/host';
import { Button, Spinner } from '@redoubt/shared-ui';
import type { ListControl } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useDownload } from './use-download';

interface ExportButtonProps {
  name: string;
  path: string;
  list: ListControl;
  query: Query;
}

/** Saves every row that matches, in the order of the screen. */
export function ExportButton({ name, path, list, query }: ExportButtonProps): ReactElement {
  const { busy, start } = useDownload();
  const order = { sort_by: list.sort.by, sort_desc: list.sort.descending };
  return (
    <Button
      icon={busy ? <Spinner size="extra-tiny" aria-hidden /> : <ArrowDownloadRegular />}
      disabledFocusable={busy}
      onClick={() => start(name, path, { ...list.filterQuery, ...order, ...query })}
    >
      Export
    </Button>
  );
}
