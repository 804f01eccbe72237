import { failuresOf, type ReleaseRow } from './release-rows';

export interface ReleaseAction {
  kind: 'stage' | 'promote' | 'withdraw' | 'rollBack' | 'use';
  label: string;
  /** As it was when the action was chosen, whatever has arrived since. */
  row: ReleaseRow;
}

/** The likeliest first. */
export function actionsOf(row: ReleaseRow): ReleaseAction[] {
  const { state, source, seen } = row;
  const action = (kind: ReleaseAction['kind'], label: string): ReleaseAction => ({
    kind,
    label,
    row,
  });
  if (state === 'staged') {
    const steps = [action('promote', 'Promote'), action('withdraw', 'Roll back')];
    if (failuresOf(row) > 0) steps.reverse();
    return [...steps, action('stage', 'Change organizations')];
  }
  if (state === 'current') {
    // With no version to name, a rollback would withdraw the staged release instead.
    const mayRollBack = source === 'published' && (!!row.fallback || !seen.staged);
    return mayRollBack ? [action('rollBack', 'Roll back')] : [];
  }
  // One that does not fit beside everyone's releases may fit beside staged ones.
  const mayStage = source === 'published' && row.version !== seen.current;
  return [
    ...(mayStage ? [action('stage', 'Stage')] : []),
    ...(state === 'unused' ? [action('use', 'Use for everyone')] : []),
  ];
}
