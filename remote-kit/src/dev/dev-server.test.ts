/** @jest-environment node */
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { text } from 'node:stream/consumers';
import { WebSocket, WebSocketServer } from 'ws';
import { httpsInFront } from '../../../agent/src/testing/network';
import { afterTest } from '../../../agent/src/testing/scratch';
import { listenOnLoopback } from '../../../server/src/testing/ports';
import { freePort } from '../../../tooling/ports';
import { scratchRemote } from '../testing/scratch-remote';

const both = [{ name: 'mf-notes', entry: '/published.js' }, { name: 'mf-other' }];

/** An https server whose API has an address of its own. It notes what it is sent. */
async function startUpstream() {
  const posted: string[] = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'POST')
      posted.push(`${request.headers.authorization} ${await text(request)}`);
    const answers = {
      '/config.json': { api_base_url: `${url}/elsewhere`, remotes: both },
      '/elsewhere/remotes/staged': { success: true, data: both.map((remote) => ({ remote })) },
    };
    response.setHeader('strict-transport-security', 'max-age=1');
    response.setHeader('content-security-policy', "default-src 'none'; upgrade-insecure-requests");
    response.end(JSON.stringify(answers[request.url] ?? { path: request.url }));
  });
  new WebSocketServer({ server }).on('connection', (socket, { url }) => socket.send(url));
  afterTest(() => server.close());
  const front = await httpsInFront(await listenOnLoopback(server), 'localhost');
  const url = `https://localhost:${front.port}`;
  return { url, posted, trusted: { NODE_EXTRA_CA_CERTS: `${front.folder}/ca.pem` } };
}

test('it puts the remote into the console of an https server, and keeps it from that server', async () => {
  const upstream = await startUpstream();
  const port = await freePort();
  const { kit } = scratchRemote({ manifest: { redoubt: { server: upstream.url } } });
  const refusal = async (command) => [await command.ended, command.output];
  expect(await refusal(kit(`dev --port ${port}`))).toEqual([
    1,
    expect.stringMatching(/cannot be reached: .*certificate/),
  ]);
  const [, dev] = await kit(`dev --port ${port}`, upstream.trusted).prints(/open (\S+)\n/);
  const read = async (path: string, options?) => (await fetch(dev + path, options)).json();

  expect(await read('/config.json')).toMatchObject({
    api_base_url: '/api',
    remotes: [{ name: 'mf-other' }, { name: 'mf-notes', entry: '/remotes/mf-notes/entry.js' }],
  });
  expect(await read('/api/remotes/staged')).toEqual({
    success: true,
    data: [{ remote: { name: 'mf-other' } }],
  });
  for (const name of ['mf-notes', 'mf-other']) {
    const headers = { authorization: 'Bearer token' };
    await read('/api/remotes/failures', {
      method: 'POST',
      headers,
      body: JSON.stringify({ name }),
    });
  }
  expect(upstream.posted).toEqual(['Bearer token {"name":"mf-other"}']);

  expect(await read('/api/agents')).toEqual({ path: '/elsewhere/agents' });
  const { headers } = await fetch(`${dev}/alerts`);
  expect(headers.get('content-security-policy')).toBe("default-src 'none'");
  expect(headers.has('strict-transport-security')).toBe(false);

  const live = (origin: string) => new WebSocket(`ws://127.0.0.1:${port}/api/live`, { origin });
  const socket = live(dev);
  expect(String(await once(socket, 'message').then(([data]) => data))).toBe('/elsewhere/live');
  socket.terminate();

  await expect(once(live('https://other.example'), 'open')).rejects.toThrow();
  for (const foreign of [{ origin: 'https://other.example' }, { host: 'other.example' }]) {
    const [response] = await once(get(`${dev}/config.json`, { headers: foreign }), 'response');
    expect(response.resume().statusCode).toBe(403);
  }

  expect(await refusal(kit(`dev --port ${port}`))).toEqual([
    1,
    expect.stringContaining('Choose another with --port'),
  ]);
}, 900_000);
