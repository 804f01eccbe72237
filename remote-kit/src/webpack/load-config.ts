import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Configuration } from 'webpack';
import { KitError } from '../kit-error';
import type { BuildFlags, ConfigFactory } from './base';

export function loadConfig(folder: string, flags?: BuildFlags): Configuration[] {
  const file = join(folder, 'webpack.config.ts');
  if (!existsSync(file))
    throw new KitError(
      `There is no webpack.config.ts in ${folder}. Run this in a remote's folder.`,
    );
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the path is known only now
  return (require(file) as { default: ConfigFactory }).default(flags);
}
