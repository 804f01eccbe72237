/** Runs as a child process, since oidc-provider cannot be loaded inside Jest. */
export const OPENID_PROGRAM = `
import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

const server = createServer();
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
const issuer = 'http://127.0.0.1:' + server.address().port;
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });

const { clients, onlyMethod, addsNonce } = JSON.parse(process.argv[1]);
const provider = new Provider(issuer, {
  clients,
  jwks: { keys: [privateKey.export({ format: 'jwk' })] },
  cookies: { keys: [issuer] },
  claims: { openid: ['sub'], email: ['email', 'email_verified'], profile: ['name'] },
  pkce: { required: () => true },
  // Its own pages load a font from another host.
  features: { devInteractions: { enabled: false }, rpInitiatedLogout: { enabled: false } },
  renderError: (context, out) => void (context.body = out),
  findAccount: (_context, sub) => ({
    accountId: sub,
    claims: () => ({ sub, email: sub, email_verified: true, name: 'Single Sign-on User' }),
  }),
});

const PAGE = \`<!doctype html><html lang="en"><title>Identity provider</title><link rel="icon" href="data:,">
<form method="post">
  <p><label>Login <input name="login" required></label>
  <p><button>Continue</button> <button name="cancel" value="1" formnovalidate>Cancel</button>
</form>\`;

async function interact(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(PAGE);
  const form = new URLSearchParams(await text(request));
  if (form.has('cancel')) {
    return provider.interactionFinished(request, response, { error: 'access_denied' });
  }
  const accountId = form.get('login');
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

const tokenRequests = [];
const answer = provider.callback();
server.on('request', (request, response) => {
  // It remembers nobody, so that every sign-in shows the form.
  request.headers.cookie = request.headers.cookie?.replace(/(^|; )_session[^;]*/g, '');
  // oidc-provider takes the secret either way, so the stricter providers' check is made here.
  if (onlyMethod && request.url === '/token') {
    const method = request.headers.authorization ? 'client_secret_basic' : 'client_secret_post';
    tokenRequests.push(method);
    if (method !== onlyMethod)
      return response.writeHead(401, { 'content-type': 'application/json' }).end('{"error":"invalid_client"}');
  }
  if (request.url === '/token-requests') return response.end(JSON.stringify(tokenRequests.splice(0)));
  if (addsNonce && request.url.startsWith('/auth?') && !request.url.includes('&nonce='))
    request.url += '&nonce=its-own';
  if (!request.url.startsWith('/interaction/')) return answer(request, response);
  interact(request, response).catch((error) => response.writeHead(400).end(String(error)));
});
process.on('disconnect', () => process.exit());
process.send(issuer);
`;
