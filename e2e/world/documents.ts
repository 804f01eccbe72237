/** Scratch documents for a real agent to watch. */
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { ROOT } from './world';

export const AGENT = `node '${ROOT}/agent/dist/redoubt-agent.cjs'`;

export function writeDocuments(root: string) {
  for (const [folder, count] of Object.entries({ reports: 30, letters: 10 })) {
    fs.mkdirSync(join(root, folder), { recursive: true });
    for (let number = 0; number < count; number++) {
      const path = join(root, folder, `scratch ${number}.txt`);
      const text = `A line of the scratch document ${randomUUID()}.\n`.repeat(100 + number);
      fs.writeFileSync(path, text, { mode: number % 2 ? 0o640 : 0o604 });
      fs.chownSync(path, 1000 + number, 1000);
      fs.utimesSync(path, 1_700_000_000, 1_700_000_000 + number);
    }
  }
}

/** Every file below the folder, with its hash, owner, mode and time. */
export function filesIn(root: string) {
  const entries = fs.readdirSync(root, { recursive: true, withFileTypes: true });
  return Object.fromEntries(
    entries
      .filter((entry) => !entry.isDirectory())
      .map(({ parentPath, name }) => {
        const path = join(parentPath, name);
        const { uid, gid, mode, mtimeMs } = fs.statSync(path);
        const hash = createHash('sha256').update(fs.readFileSync(path)).digest('hex');
        return [relative(root, path), { hash, uid, gid, mode, mtimeMs }];
      }),
  );
}
