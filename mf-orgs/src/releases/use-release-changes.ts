import type { ReleaseChange } from '@redoubt/shared-contracts/releases';
import { useHost } from '@redoubt/shared-ui';
import { useChange } from '@redoubt/shared-ui/workbench';
import { namesOf, type ReleaseRow } from './release-rows';

interface ReleaseChanges {
  stage: (row: ReleaseRow, organizations: string[]) => Promise<void>;
  promote: (row: ReleaseRow) => Promise<void>;
  rollBack: (row: ReleaseRow, to?: string) => Promise<void>;
}

function outcomeOf({ name, current, staged }: ReleaseChange): string {
  if (staged) return `${name} ${staged.version} is staged for ${namesOf(staged.organizations)}.`;
  return current ? `Everyone has ${name} ${current}.` : `Nobody has ${name} any more.`;
}

/** Each rejects with the refusal, for its dialog to show. */
export function useReleaseChanges(): ReleaseChanges {
  const change = useChange('release');
  const { notify } = useHost();
  const announce = (answer: ReleaseChange): void =>
    notify({ kind: 'success', message: outcomeOf(answer) });
  return {
    stage: ({ name, version, seen }, organizations) =>
      change({
        path: '/remotes/stage',
        body: { name, version, organizations, seen },
        quiet: true,
      }).then(announce),
    promote: ({ name, version }) =>
      change({ path: '/remotes/promote', body: { name, version }, quiet: true }).then(announce),
    rollBack: ({ name, seen }, to) =>
      change({ path: '/remotes/rollback', body: { name, to, seen }, quiet: true }).then(announce),
  };
}
