/**
 * `npm run dev [-- REMOTE...]`: the real server, and webpack-dev-server in front of it with hot
 * reload for the shell and the named remotes (all, if none is named). The others come as built.
 */
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { webpack, type Configuration } from 'webpack';
import DevServer from 'webpack-dev-server';
import type { ConfigFactory } from './webpack/preset';
import { remotes, ROOT } from './workspaces';

const PORT = Number(process.env.PORT ?? 3000);
const CONSOLE = `http://127.0.0.1:${PORT}`;
const API = `http://127.0.0.1:${PORT + 1}`;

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

function hotConfigs(workspace: string): Configuration[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the path is known only now
  const { default: factory } = require(join(ROOT, workspace, 'webpack.config.ts')) as {
    default: ConfigFactory;
  };
  return factory({ hot: true });
}

/** The server's settings, with each hot remote's description in place of its built one. */
async function configWithHotRemotes(): Promise<ConsoleConfig> {
  const read = async <Json>(url: string): Promise<Json> =>
    (await (await fetch(url)).json()) as Json;
  const config = await read<ConsoleConfig>(`${API}/config.json`);
  const hot = await Promise.all(
    hotRemotes.map((name) => read<RemoteDescription>(`${CONSOLE}/remotes/${name}/remote.json`)),
  );
  return {
    ...config,
    remotes: [
      ...config.remotes.filter(({ name }) => !hotRemotes.includes(name)),
      ...hot.map((remote) => ({ ...remote, entry: `/remotes/${remote.name}/${remote.entry}` })),
    ],
  };
}

const devServer = new DevServer(
  {
    host: '127.0.0.1',
    port: PORT,
    hot: true,
    static: false,
    historyApiFallback: true,
    // A remote that throws must show the shell's own failure state, as it would in production.
    client: { overlay: { errors: true, warnings: false, runtimeErrors: false } },
    proxy: [{ context: ['/api/', '/docs', '/downloads/', '/remotes/'], target: API, ws: true }],
    setupMiddlewares: (middlewares) => [
      {
        path: '/config.json',
        middleware: (_request: DevServer.Request, response: DevServer.Response) => {
          configWithHotRemotes().then(
            (config) => response.json(config),
            () => response.sendStatus(503),
          );
        },
      },
      ...middlewares,
    ],
  },
  webpack(['shell', ...hotRemotes].flatMap(hotConfigs)),
);

startServer();
devServer.start().then(
  () => console.log(`Hot reload for shell, ${hotRemotes.join(', ')}: open ${CONSOLE}`),
  (error: Error) => {
    console.error(`${error.message}. Set PORT to use another port.`);
    process.exit(1);
  },
);
