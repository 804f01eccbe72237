import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { Muted } from '@redoubt/shared-ui';
import { Badge } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

export const ATTRIBUTION_NOTES = {
  certain: 'The system named this process as the writer.',
  probable: 'A guess from what was running and writing at the time. Check it before you act on it.',
  unknown: 'The agent saw the files change, and could not tell which process changed them.',
};

/** The process of a group. A guess is always marked as one. */
export function ProcessName({ group }: { group: AlertGroup }): ReactElement {
  const { process_name, process_path, attribution, drill } = group;
  return (
    <>
      {attribution === 'unknown' ? (
        <Muted title={ATTRIBUTION_NOTES.unknown}>{process_name}</Muted>
      ) : (
        <bdi title={process_path ?? undefined}>{process_name}</bdi>
      )}{' '}
      {attribution === 'probable' && (
        <Badge appearance="outline" color="informative" title={ATTRIBUTION_NOTES.probable}>
          probable
        </Badge>
      )}{' '}
      {drill && (
        <Badge appearance="tint" color="brand">
          Drill
        </Badge>
      )}
    </>
  );
}
