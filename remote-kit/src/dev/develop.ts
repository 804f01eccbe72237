/** `npm run dev` in a remote's own repository. */
import { unwatchFile, watchFile } from 'node:fs';
import { join, sep } from 'node:path';
import type DevServer from 'webpack-dev-server';
import { KitError } from '../kit-error';
import { readManifest } from '../manifest';
import { loadConfig } from '../webpack/load-config';
import { createDevServer } from './dev-server';
import { findUpstream } from './find-upstream';
import { requireFreePort } from './free-port';

/** The remote's own files that Node has loaded: its webpack configuration, and the outline. */
function configFiles(folder: string): string[] {
  return Object.keys(require.cache).filter(
    (file) => file.startsWith(folder + sep) && !file.startsWith(join(folder, 'node_modules')),
  );
}

export async function develop(
  folder: string,
  options: { server?: string; port: string },
): Promise<void> {
  const configs = loadConfig(folder, { hot: true });
  const server = options.server ?? readManifest(folder).redoubt?.server;
  if (!server)
    throw new KitError('No server is named. Give --server, or set redoubt.server in package.json.');
  const port = await requireFreePort(options.port);
  const upstream = await findUpstream(server);
  let running: DevServer = createDevServer({ ...upstream, port, configs });
  await running.start();
  console.log(
    `Hot reload for ${configs[0]?.name}, in the console of ${upstream.server}: open http://127.0.0.1:${port}`,
  );

  /** The shell reads routes, menus and slots once, so they need a new build and a new page. */
  async function restart(): Promise<void> {
    for (const file of configFiles(folder)) delete require.cache[file];
    const next = createDevServer({ ...upstream, port, configs: loadConfig(folder, { hot: true }) });
    watchConfig();
    await running.stop();
    await (running = next).start();
    console.log('The outline was read again.');
  }

  let restarts = Promise.resolve();
  function watchConfig(): void {
    for (const file of configFiles(folder)) {
      unwatchFile(file);
      watchFile(file, { interval: 300 }, () => {
        restarts = restarts.then(restart).catch((error: Error) => console.error(error.message));
      });
    }
  }
  watchConfig();
}
