/** A release as the screen shows it: beside the others of its remote. */
import type { Release, SeenVersions } from '@redoubt/shared-contracts/releases';
import { plural } from '@redoubt/shared-ui/workbench';
import { namesInWords, type NamedOrganization } from '../organization-names';

export const MAX_NAMED = 5;

export const STATES = [
  { value: 'staged', label: 'Staged' },
  { value: 'current', label: 'In use' },
  { value: 'misfit', label: 'Does not fit' },
  { value: 'unused', label: 'Unused' },
] as const;

export interface ReleaseRow extends Release {
  entity_id: string;
  /** "mf-alerts 1.2.0". */
  title: string;
  state: (typeof STATES)[number]['value'];
  /** What its remote has in use. A change sends it, so that it is refused if that is out of date. */
  seen: SeenVersions;
  /** The organizations for which any release of its remote is staged. */
  pilots: NamedOrganization[];
  /** The version that rolling back from it gives everyone. Null if the remote is then gone. */
  fallback: string | null;
}

const idsOf = (organizations: NamedOrganization[]): string[] =>
  organizations.map(({ entity_id }) => entity_id);

function stateOf({ staged_for, current, misfit }: Release): ReleaseRow['state'] {
  if (staged_for) return 'staged';
  if (current) return 'current';
  return misfit ? 'misfit' : 'unused';
}

export function toRows(releases: Release[]): ReleaseRow[] {
  return releases.map((release) => {
    const { name, version, source, replaces } = release;
    const siblings = releases.filter((each) => each.name === name);
    const staged = siblings.find(({ staged_for }) => staged_for);
    const pilots = staged?.staged_for ?? [];
    return {
      ...release,
      entity_id: `${name}_${version}_${source}`,
      title: `${name} ${version}`,
      state: stateOf(release),
      seen: {
        current: siblings.find(({ current }) => current)?.version ?? null,
        staged: staged?.version ?? null,
        organization_ids: idsOf(pilots),
      },
      pilots,
      fallback: replaces ?? siblings.find((each) => each.source === 'bundled')?.version ?? null,
    };
  });
}

export function namesOf(organizations: NamedOrganization[], maxNamed = MAX_NAMED): string {
  return namesInWords(idsOf(organizations), organizations, maxNamed);
}

/** Who gets it, or empty if nobody does. More than `maxNamed` organizations are only counted. */
export function audienceOf({ state, pilots }: ReleaseRow, maxNamed = MAX_NAMED): string {
  const few = pilots.length > maxNamed ? plural(pilots.length, 'organization') : namesOf(pilots);
  if (state === 'staged') return few;
  if (state !== 'current') return '';
  return pilots.length ? `Everyone but ${few}` : 'Everyone';
}

export const failuresOf = ({ failures }: Release): number => failures.load + failures.render;
