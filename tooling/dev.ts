/**
 * `npm run dev [-- REMOTE...]`: the real server, and webpack-dev-server in front of it with hot
 * reload for the shell and the named remotes (all, if none is named). The others come as built.
 */
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import ReactRefreshPlugin from '@pmmmwh/react-refresh-webpack-plugin';
import refreshTransformer from 'react-refresh-typescript';
import { createDevServer } from '../remote-kit/src/dev/dev-server';
import type { BuildFlags } from '../remote-kit/src/webpack/base';
import { loadConfig } from '../remote-kit/src/webpack/load-config';
import { remotes, ROOT } from './workspaces';

const PORT = Number(process.env.PORT ?? 3000);
const CONSOLE = `http://127.0.0.1:${PORT}`;
const SERVER = `http://127.0.0.1:${PORT + 1}`;

const named = process.argv.slice(2);
const unknown = named.find((name) => !remotes().includes(name));
if (unknown) {
  console.error(`There is no remote named "${unknown}". Choose from ${remotes().join(', ')}.`);
  process.exit(1);
}
const hotRemotes = named.length > 0 ? named : remotes();

function startServer(): void {
  const server = spawn('tsx', ['watch', '--clear-screen=false', 'server/src/main.ts', 'serve'], {
    cwd: ROOT,
    stdio: ['ignore', 'inherit', 'inherit'],
    env: {
      REDOUBT_DATA_DIR: join(ROOT, '.redoubt', 'dev'),
      ...process.env,
      PORT: String(PORT + 1),
      REDOUBT_PUBLIC_URL: CONSOLE,
    },
  });
  process.on('exit', () => server.kill());
}

const refresh: BuildFlags['refresh'] = {
  plugin: () => new ReactRefreshPlugin({ overlay: false }),
  transformer: refreshTransformer,
};

const devServer = createDevServer({
  port: PORT,
  server: SERVER,
  api: `${SERVER}/api`,
  configs: ['shell', ...hotRemotes].flatMap((workspace) =>
    loadConfig(join(ROOT, workspace), { hot: true, refresh }),
  ),
});

startServer();
devServer.start().then(
  () => console.log(`Hot reload for shell, ${hotRemotes.join(', ')}: open ${CONSOLE}`),
  (error: Error) => {
    console.error(`${error.message}. Set PORT to use another port.`);
    process.exit(1);
  },
);
