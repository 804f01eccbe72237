/** No schemas here, so the console may import it. */
import { WINDOWS } from './windows';

/** A null `architecture` is the archive that fits any. */
export function agentArchiveName(
  version: string,
  platform: string,
  architecture: string | null,
): string {
  const extension = platform === WINDOWS ? 'zip' : 'tar.gz';
  return `redoubt-agent-${version}-${platform}-${architecture ?? 'any'}.${extension}`;
}
