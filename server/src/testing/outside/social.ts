import { createHash, randomUUID } from 'node:crypto';
import { serve } from './http';

/** Where each provider signs people in, and trades a code. */
const PATHS = {
  google: ['/o/oauth2/v2/auth', '/token'],
  okta: ['/oauth2/v1/authorize', '/oauth2/v1/token'],
  facebook: ['/dialog/oauth', '/oauth/access_token'],
  github: ['/login/oauth/authorize', '/login/oauth/access_token'],
  linkedin: ['/oauth/v2/authorization', '/oauth/v2/accessToken'],
};
type Provider = keyof typeof PATHS;

const PAGE = `<!doctype html><html lang="en"><title>Social sign-in</title><link rel="icon" href="data:,">
<form method="post">
  <p><label>Login <input name="login" required></label>
  <p><label>Name <input name="name" value="Social User"></label>
  <p><label><input type="checkbox" name="verified" checked> Address verified</label>
  <p><button>Continue</button> <button name="cancel" value="1" formnovalidate>Cancel</button>
</form>`;

const sha256 = (text: string) => createHash('sha256').update(text).digest();

function profile(route: string, person: URLSearchParams): object | undefined {
  const [email, name, verified] = [
    person.get('login')!,
    person.get('name'),
    person.has('verified'),
  ];
  const id = sha256(email).readUInt32BE();
  const userInfo = { sub: String(id), name, email, email_verified: verified };
  return {
    '/google/v1/userinfo': userInfo,
    '/okta/oauth2/v1/userinfo': userInfo,
    '/linkedin/v2/userinfo': userInfo,
    '/facebook/me': { id: String(id), name, email },
    '/github/user': { id, name, login: email.split('@')[0] },
    '/github/user/emails': [{ email, primary: true, verified }],
  }[route];
}

/** Stands in for all five providers. The login name is the address, and decides the subject. */
export async function startSocial() {
  const codes = new Map<
    string,
    { provider: string; asked: URLSearchParams; person: URLSearchParams }
  >();
  const tokens = new Map<string, URLSearchParams>();

  function trade(provider: string, form: URLSearchParams): string | undefined {
    const given = codes.get(form.get('code')!);
    codes.delete(form.get('code')!);
    const challenge = sha256(form.get('code_verifier') ?? '').toString('base64url');
    if (
      given?.provider !== provider ||
      form.get('client_id') !== `${provider}-client` ||
      form.get('client_secret') !== `${provider}-stand-in-secret` ||
      form.get('redirect_uri') !== given.asked.get('redirect_uri') ||
      (provider !== 'linkedin' && challenge !== given.asked.get('code_challenge'))
    ) {
      return undefined;
    }
    const token = randomUUID();
    tokens.set(token, given.person);
    return token;
  }

  const server = await serve(({ request, url, form, response }) => {
    const provider = url.pathname.split('/')[1] as Provider;
    const [signIn, exchange] = (PATHS[provider] ?? []).map((path) => `/${provider}${path}`);
    if (url.pathname === signIn) {
      if (request.method === 'GET') return PAGE;
      const back = new URL(url.searchParams.get('redirect_uri')!);
      const code = randomUUID();
      codes.set(code, { provider, asked: url.searchParams, person: form });
      const outcome = form.has('cancel') ? { error: 'access_denied' } : { code };
      back.search = String(
        new URLSearchParams({ ...outcome, state: url.searchParams.get('state') ?? '' }),
      );
      return void response.writeHead(303, { location: back.href });
    }
    if (url.pathname === exchange) {
      // This Okta app is set to client_secret_basic.
      if (provider === 'okta') {
        const basic = request.headers.authorization?.replace('Basic ', '');
        if (!basic || form.has('client_secret')) {
          response.statusCode = 401;
          return { error: 'invalid_client' };
        }
        const [id, secret] = atob(basic).split(':').map(decodeURIComponent);
        form.set('client_id', id);
        form.set('client_secret', secret);
      }
      const access_token = trade(provider, form);
      if (access_token) return { access_token, token_type: 'bearer' };
      response.statusCode = provider === 'github' ? 200 : 400;
      return { error: 'invalid_grant' };
    }
    const person = tokens.get(request.headers.authorization?.replace('Bearer ', '') ?? '');
    const answer = person && profile(url.pathname, person);
    if (!answer) response.statusCode = 404;
    return answer;
  });

  const settings: Record<string, string> = Object.fromEntries(
    Object.keys(PATHS).flatMap((provider) => [
      [`REDOUBT_${provider.toUpperCase()}_CLIENT_ID`, `${provider}-client`],
      [`REDOUBT_${provider.toUpperCase()}_CLIENT_SECRET`, `${provider}-stand-in-secret`],
      [`REDOUBT_${provider.toUpperCase()}_URL`, `${server.url}/${provider}`],
    ]),
  );
  return { ...server, settings };
}
