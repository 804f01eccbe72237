/** The answers that differ for the developer's browser. Nothing of them reaches the server. */
import { text } from 'node:stream/consumers';
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import type { StagedRelease } from '@redoubt/shared-contracts/releases';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import type { Request, Response } from 'webpack-dev-server';

export interface Upstream {
  /** The console's address. */
  server: string;
  /** The API's, which may be on another host. */
  api: string;
}

export type Handler = (request: Request, response: Response) => Promise<unknown>;

const PASSED_ON = ['authorization', 'content-type', 'x-organization-id'];

async function passOn(
  url: string,
  request: Request,
  body?: string,
): Promise<{ status: number; answer: unknown }> {
  const headers = Object.entries(request.headers).filter(([name]) => PASSED_ON.includes(name));
  const response = await fetch(url, {
    method: request.method,
    headers: headers as [string, string][],
    body,
    redirect: 'error',
  });
  return { status: response.status, answer: await response.json() };
}

function nameIn(report: string): string {
  try {
    return (JSON.parse(report) as { name: string }).name;
  } catch {
    // The server says what is wrong with it.
    return '';
  }
}

/** By method and path. `names` are the remotes that the dev server builds. */
export function overridesFor({ server, api }: Upstream, names: string[]): Record<string, Handler> {
  async function describeHot(name: string, { socket }: Request): Promise<RemoteDescription> {
    const folder = `/remotes/${name}`;
    const answer = await fetch(`http://127.0.0.1:${socket.localPort}${folder}/remote.json`);
    const remote = (await answer.json()) as RemoteDescription;
    return { ...remote, entry: `${folder}/${remote.entry}` };
  }

  return {
    async 'GET /config.json'(request, response) {
      const { status, answer } = await passOn(`${server}/config.json`, request);
      if (status !== 200) return response.status(status).json(answer);
      const config = answer as ConsoleConfig;
      const hot = await Promise.all(names.map((name) => describeHot(name, request)));
      const others = config.remotes.filter(({ name }) => !names.includes(name));
      return response.json({ ...config, api_base_url: '/api', remotes: [...others, ...hot] });
    },

    /** A staged release would take the place of the code that is being edited. */
    async 'GET /api/remotes/staged'(request, response) {
      const { status, answer } = await passOn(`${api}/remotes/staged`, request);
      if (status !== 200) return response.status(status).json(answer);
      const { data, ...rest } = answer as { data: StagedRelease[] };
      return response.json({
        ...rest,
        data: data.filter(({ remote }) => !names.includes(remote.name)),
      });
    },

    /** A failure of the code that is being edited would count against the release of that version. */
    async 'POST /api/remotes/failures'(request, response) {
      const report = await text(request);
      if (names.includes(nameIn(report))) return response.json({ success: true, data: null });
      const { status, answer } = await passOn(`${api}/remotes/failures`, request, report);
      return response.status(status).json(answer);
    },
  };
}
