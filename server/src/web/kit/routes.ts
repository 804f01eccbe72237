import { join } from 'node:path';
import type { App } from '../../core/http/create-app';
import { CACHING, isFileIn, publicFile, sendFileIn } from '../../core/http/files';
import type { Services } from '../../core/services';
import { notBuilt } from '../releases/bundled';
import { KIT_PATH } from './kit-index';

/** The kit is built with the shell, and is as public as the shell's code. */
export function kitRoutes(app: App, { config }: Services): void {
  const folder = join(config.packageRoot, 'remote-kit/dist');
  app.get<{ Params: { file: string } }>(
    `${KIT_PATH}/:file`,
    publicFile,
    async ({ params: { file } }, reply) => {
      if (!(await isFileIn(folder, 'index.json'))) throw notBuilt();
      return sendFileIn(
        reply,
        folder,
        file,
        file.endsWith('.tgz') ? CACHING.forEver : CACHING.revalidate,
      );
    },
  );
}
