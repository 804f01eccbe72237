/** A server on the loopback address: hot builds from this machine, and all else from a running Redoubt. */
import type { IncomingMessage } from 'node:http';
import { webpack, type Configuration } from 'webpack';
import DevServer from 'webpack-dev-server';
import { overridesFor, type Upstream } from './overrides';
import { isOwnRequest } from './own-requests';

interface DevServerOptions extends Upstream {
  port: number;
  /** Of remotes, and of the shell if that is to be hot too. Each is named after its package. */
  configs: Configuration[];
}

/** An https server's headers would send the browser to https on the dev server's address. */
function allowPlainHttp({ headers }: IncomingMessage): void {
  delete headers['strict-transport-security'];
  const policy = headers['content-security-policy'];
  if (typeof policy === 'string')
    headers['content-security-policy'] = policy.replace(/;? *upgrade-insecure-requests/, '');
}

export function createDevServer({ port, configs, ...upstream }: DevServerOptions): DevServer {
  const names = configs.map(({ name = '' }) => name);
  const hasShell = names.includes('shell');
  const overrides = overridesFor(
    upstream,
    names.filter((name) => name !== 'shell'),
  );
  const proxied = {
    changeOrigin: true,
    autoRewrite: true,
    protocolRewrite: 'http',
    onProxyRes: allowPlainHttp,
  };

  function intercept(
    request: DevServer.Request,
    response: DevServer.Response,
    next: () => void,
  ): void {
    const refuse = (status: number, message: string): void =>
      void response.status(status).json({ success: false, message });
    if (!isOwnRequest(request))
      return refuse(403, `The dev server answers only its own pages, at http://127.0.0.1:${port}.`);
    const override = overrides[`${request.method} ${request.path}`];
    if (!override) return next();
    response.set('cache-control', 'no-store');
    override(request, response).catch(() => refuse(503, `${upstream.server} does not answer.`));
  }

  return new DevServer(
    {
      host: '127.0.0.1',
      port,
      hot: true,
      static: false,
      historyApiFallback: hasShell,
      client: {
        // A remote that throws shows that in its own area, as it would in production.
        overlay: { errors: true, warnings: false, runtimeErrors: false },
        webSocketURL: 'auto://0.0.0.0:0/ws',
      },
      proxy: [
        {
          ...proxied,
          context: ['/api/'],
          target: upstream.api,
          pathRewrite: { '^/api': '' },
          ws: true,
          // An upgrade passes no middleware.
          onProxyReqWs(outgoing, request, socket) {
            if (isOwnRequest(request)) return;
            outgoing.destroy();
            socket.destroy();
          },
        },
        {
          ...proxied,
          context: hasShell ? ['/docs', '/downloads/', '/remotes/'] : ['/'],
          target: upstream.server,
        },
      ],
      setupMiddlewares: (middlewares) => [
        { name: 'redoubt', middleware: intercept },
        ...middlewares,
      ],
    },
    webpack(configs),
  );
}
