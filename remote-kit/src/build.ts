import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { webpack, type MultiStats } from 'webpack';
import { KitError } from './kit-error';
import { readManifest } from './manifest';
import { loadConfig } from './webpack/load-config';

/** Prints errors and warnings, and gives the name of what was built. */
export async function runWebpack(folder: string): Promise<string | undefined> {
  const configs = loadConfig(folder);
  const stats = await new Promise<MultiStats | undefined>((resolve, reject) => {
    webpack(configs, (error, result) => (error ? reject(error) : resolve(result)));
  });
  if (stats?.hasErrors() || stats?.hasWarnings())
    console.error(stats.toString({ preset: 'errors-warnings', colors: process.stderr.isTTY }));
  if (stats?.hasErrors()) {
    // An earlier build could be published by mistake.
    rmSync(join(folder, 'dist'), { recursive: true, force: true });
    throw new KitError('The build failed.');
  }
  return configs[0]?.name;
}

/** `npm run build` in a remote's own repository. */
export async function build(folder: string): Promise<void> {
  const name = await runWebpack(folder);
  console.log(`${name} ${readManifest(folder).version} is built, in dist.`);
}
