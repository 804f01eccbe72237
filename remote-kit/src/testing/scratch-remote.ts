import fs from 'node:fs';
import { join } from 'node:path';
import { Command } from '../../../tooling/shell-command';
import { afterTest, scratchFolder } from '../../../agent/src/testing/scratch';

const KIT = join(__dirname, '../..');

/** A remote of one module, in a folder that is not named after it. */
export function scratchRemote({ manifest = {}, outline = {}, source = 'export default {};' } = {}) {
  const folder = scratchFolder();
  const files = {
    'package.json': JSON.stringify({ name: '@acme/mf-notes', version: '1.0.0', ...manifest }),
    'webpack.config.ts': `import { remote } from '@redoubt/remote-kit/webpack';
      export default remote(__dirname, ${JSON.stringify({ title: 'Notes', views: [], ...outline })});`,
    'src/remote.ts': source,
  };
  fs.mkdirSync(join(folder, 'src'));
  fs.symlinkSync(join(KIT, '../node_modules'), join(folder, 'node_modules'));
  for (const [path, text] of Object.entries(files)) fs.writeFileSync(join(folder, path), text);

  function kit(words: string, settings = {}) {
    // With `CI` set, the preset writes no cache into the checkout.
    const env = { PATH: process.env.PATH, CI: 'true', ...settings };
    const command = new Command(`exec node '${KIT}/bin/redoubt-kit.cjs' ${words}`, {
      cwd: folder,
      env,
    });
    afterTest(() => command.stop());
    return command;
  }
  return { folder, kit };
}
