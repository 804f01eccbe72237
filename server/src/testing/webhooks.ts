import { eventually } from './eventually';
import type { Customer, TestServer } from './harness';
import { serve } from './outside/http';
import { CHANNELS, DELIVERIES } from './triage';

export const SENT = { status: 'sent' };

/** A receiver on loopback and, for each test, a new provider with a customer named Clinic. */
export function useWebhooks(server: TestServer) {
  let receiver: Awaited<ReturnType<typeof serve>>;
  const hooks = {
    url: '',
    provider: '',
    customer: undefined as Customer,
    posts: [] as { path: string; headers: object; body: string }[],
    /** What the receiver answers next. After them it answers 200. */
    statuses: [] as number[],
    add: (channel: object, owner = hooks.customer.id) =>
      server.owner.in(owner).put(CHANNELS, channel),
    webhook: (choices = {}, owner?: string) =>
      hooks.add({ kind: 'webhook', url: `${hooks.url}/hook`, ...choices }, owner),
    log: (owner = hooks.customer.id) => server.owner.in(owner).get(DELIVERIES),
    logShows: (entries: object[], owner?: string) =>
      eventually(async () => expect(await hooks.log(owner)).toMatchObject(entries)),
    payloads: () => hooks.posts.map(({ body }) => JSON.parse(body)),
  };

  beforeAll(async () => {
    receiver = await serve(({ url, request, body, response }) => {
      hooks.posts.push({ path: url.pathname, headers: request.headers, body });
      response.statusCode = hooks.statuses.shift() ?? 200;
    });
    hooks.url = receiver.url;
  });
  afterAll(() => receiver.stop());
  beforeEach(async () => {
    [hooks.posts, hooks.statuses] = [[], []];
    hooks.provider = await server.organization('Provider', 'mssp');
    hooks.customer = await server.customer('Clinic', hooks.provider);
  });
  return hooks;
}
