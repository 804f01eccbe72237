import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';

/** A package as `npm pack` makes it. The same files always give the same bytes. */
export async function tarballOf(files: Record<string, string | Buffer>): Promise<Buffer> {
  const archive = pack();
  for (const [path, content] of Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const mode = path.startsWith('bin/') ? 0o755 : 0o644;
    archive.entry({ name: `package/${path}`, mode, mtime: new Date(0) }, content);
  }
  archive.finalize();
  return gzipSync(await buffer(archive));
}
