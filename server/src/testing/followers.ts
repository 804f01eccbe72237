/** What the tests of channels that follow incidents share. */
import { tellDueFollowers } from '../triage/incidents/paging/follow';
import { releaseWaiting } from '../triage/notifications/queue';
import { eventually } from './eventually';
import type { Customer, TestServer } from './harness';
import { hit } from './incidents';
import { DELIVERIES } from './triage';
import { useWebhooks } from './webhooks';

export function useFollowers(server: TestServer) {
  // Tests move the clock past the end of a session.
  beforeEach(() => server.signInOwner());
  const hooks = useWebhooks(server);
  // Earlier tests' incidents go on missing their targets.
  const pathOf = (name: string) => `/${hooks.customer.id}/${name}`;
  const urlOf = (name: string) => hooks.url + pathOf(name);

  /** Waits until the customer's and the provider's channels have nothing left to send. */
  const settled = () =>
    eventually(async () => {
      await releaseWaiting(server.running.services);
      for (const owner of [hooks.customer.id, hooks.provider]) {
        const log = await server.owner.in(owner).get(`${DELIVERIES}?per_page=500`);
        const isUnsent = ({ incident_id, status }) =>
          incident_id && !['sent', 'failed'].includes(status);
        expect(log.filter(isUnsent)).toEqual([]);
      }
    });

  return Object.assign(hooks, {
    settled,
    urlOf,
    /** A webhook that follows incidents. */
    follower: (name: string, choices = {}, owner?: string) =>
      hooks.webhook({ label: name, url: urlOf(name), follows: 'incidents', ...choices }, owner),
    /** Reports a finding, and gives the path of the incident that it is in. */
    async attack(changes = {}, process = {}, agent: Customer['agent'] = hooks.customer.agent) {
      await agent.report(hit(server, 0, process, changes));
      const { analyst } = hooks.customer;
      const [{ entity_id }] = await analyst.get(`/incidents?agent_id=${agent.id}`);
      return `/incidents/${entity_id}`;
    },
    async pass(milliseconds: number) {
      server.advance(milliseconds);
      await tellDueFollowers(server.running.services);
    },
    /** The bodies that this one has got since the last call. */
    async taken(name: string) {
      await settled();
      const own = hooks.posts.filter(({ path }) => path === pathOf(name));
      hooks.posts = hooks.posts.filter((post) => !own.includes(post));
      return own.map(({ body }) => JSON.parse(body));
    },
  });
}

export const typesOf = (bodies: { type: string }[]) =>
  bodies.map(({ type }) => type.replace('incident.', ''));
