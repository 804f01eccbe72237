import type { RemoteFailureBody } from '@redoubt/shared-contracts/releases';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import type { Json } from './columns';

interface OfRelease {
  name: string;
  version: string;
}

interface Choice extends OfRelease {
  /** The bundled version at the time, by which a later upgrade is noticed. */
  bundled_version: string | null;
}

export interface ReleaseTables {
  remote_releases: OfRelease & {
    /** Of the description and every file. */
    digest: string;
    description: Json<RemoteDescription>;
    /** The published version that was in use before it. Null for the bundled one, or none. */
    replaces: string | null;
    published_at: Date;
    published_by: string;
  };
  remote_files: OfRelease & Record<'content' | 'brotli' | 'gzip', Uint8Array> & { path: string };
  /** The release to serve. A remote with no row here is served as it was bundled. */
  remote_choices: Choice;
  /** The release that these organizations get instead. Some may have been deleted since. */
  remote_stagings: Choice & { organization_ids: string[] };
  /** A row for each kind of failure. `part` and `location` are empty where they are not kept. */
  remote_failures: OfRelease &
    Pick<RemoteFailureBody, 'stage' | 'reason'> & {
      part: string;
      location: string;
      count: number;
      /** The first few in which it happened. */
      organization_ids: string[];
      first_at: Date;
      last_at: Date;
    };
}
