import { Callout } from '@redoubt/shared-ui';
import { ConfirmDialog, plural } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import type { ReleaseAction } from './release-actions';
import { failuresOf, namesOf } from './release-rows';
import { useReleaseChanges } from './use-release-changes';

interface ConfirmChangeProps {
  action: ReleaseAction;
  onClose: () => void;
}

function consequenceOf({ kind, row }: ReleaseAction): string {
  const { name, version, seen, pilots, fallback } = row;
  if (kind === 'withdraw') {
    const instead = seen.current ? `They get ${seen.current} again.` : `They lose ${name}.`;
    return pilots.length
      ? `It is withdrawn from ${namesOf(pilots)}. ${instead} Nobody else is affected.`
      : 'It is withdrawn. Nobody is affected, since its organizations were deleted.';
  }
  const given = kind === 'rollBack' ? fallback : version;
  const outcome = given
    ? `Every organization gets ${given}${seen.current ? `, in place of ${seen.current}` : ''}.`
    : `It replaced no other release, so every organization loses ${name}.`;
  const ended = seen.staged && kind !== 'promote' ? ` The staged ${seen.staged} is withdrawn.` : '';
  return `${outcome}${ended} Open tabs are offered a reload.`;
}

/** Asks before promoting, rolling back, or giving an earlier release to everyone. */
export function ConfirmChange({ action, onClose }: ConfirmChangeProps): ReactElement {
  const { promote, rollBack } = useReleaseChanges();
  const { kind, label, row } = action;
  const spreads = kind === 'promote' || kind === 'use';
  function confirm(): Promise<void> {
    if (kind === 'promote') return promote(row);
    if (kind === 'use') return rollBack(row, row.version);
    // Without a version, the server would withdraw the staged release instead.
    return rollBack(row, kind === 'rollBack' ? (row.fallback ?? undefined) : undefined);
  }
  return (
    <ConfirmDialog
      title={kind === 'use' ? `Use ${row.title} for everyone?` : `${label} ${row.title}?`}
      confirmLabel={label}
      harmless
      onConfirm={confirm}
      onClose={onClose}
    >
      <p>{consequenceOf(action)}</p>
      {spreads && failuresOf(row) > 0 && (
        <Callout intent="warning">
          Tabs have reported {plural(failuresOf(row), 'failure')} of this release.
        </Callout>
      )}
    </ConfirmDialog>
  );
}
