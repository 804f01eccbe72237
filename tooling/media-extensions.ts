/** Extracts the extensions of pictures, sound and video. All of `mime-db` would cost the agent 3 MB. */
import fs from 'node:fs';
import { join } from 'node:path';
import mediaTypes from 'mime-db';

const OUTPUT = join(__dirname, '../detection/src/files/media-extensions.json');

const extensions = Object.entries(mediaTypes).flatMap(([type, { extensions = [] }]) =>
  /^(audio|image|video)\//.test(type) ? extensions : [],
);
fs.writeFileSync(OUTPUT, `${JSON.stringify([...new Set(extensions)].sort())}\n`);
