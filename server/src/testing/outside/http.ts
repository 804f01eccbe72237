import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

interface Call {
  request: IncomingMessage;
  url: URL;
  body: string;
  form: URLSearchParams;
  response: ServerResponse;
}

/** A server on loopback. What the handler returns is sent: a text as a page, an object as JSON. */
export async function serve(
  handle: (call: Call) => string | object | void,
  host = '127.0.0.1',
  port = 0,
) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const form = new URLSearchParams(body);
    const answer = handle({ request, url: new URL(request.url!, url), body, form, response });
    if (answer === undefined) return void response.end();
    const isPage = typeof answer === 'string';
    if (!response.hasHeader('content-type')) {
      response.setHeader('content-type', isPage ? 'text/html; charset=utf-8' : 'application/json');
    }
    response.end(isPage ? answer : JSON.stringify(answer));
  });
  await new Promise<void>((resolve, reject) =>
    server.once('error', reject).listen(port, host, resolve),
  );
  const url: string = `http://${host}:${(server.address() as AddressInfo).port}`;
  return {
    url,
    stop: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
