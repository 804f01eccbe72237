import { MINUTE } from '../../core/time';
import { asSysmon, started } from '../../intake/shipped-logs/testing/logs';
import { useServer } from '../../testing/harness';
import { SENT, useWebhooks } from '../../testing/webhooks';
import { notifyOfSilentSources } from './silence';

const server = useServer({ REDOUBT_ALLOWED_PRIVATE_NETWORKS: '127.0.0.1/32' });
const hooks = useWebhooks(server);

test('a source that falls silent is told of once for each silence, to the channels that ask', async () => {
  const { id } = hooks.customer;
  const key = await server.key(id, 'ingest');
  const ship = (name: string) => key.post('/ingest/sysmon', asSysmon(started(name)));
  async function afterMinutes(minutes: number) {
    server.advance(minutes * MINUTE);
    await Promise.all([1, 2].map(() => notifyOfSilentSources(server.running.services)));
    await server.signInOwner();
    return (await hooks.log(hooks.provider)).length;
  }
  await hooks.webhook({ variants: [], silent_sources: true, all_customers: true }, hooks.provider);
  await hooks.webhook({ silent_agents: true });

  await ship('a.exe');
  expect([await afterMinutes(59), await afterMinutes(1), await afterMinutes(60)]).toEqual([
    0, 1, 1,
  ]);
  await hooks.logShows([{ ...SENT, subject: 'Clinic: Sysmon has gone silent' }], hooks.provider);
  expect(hooks.payloads()).toMatchObject([
    {
      type: 'silent_source',
      data: {
        silent_sources: 1,
        items: [
          { source: 'sysmon', hosts: 1, url: `${server.url}/agents?org=${id}&source=sysmon` },
        ],
      },
    },
  ]);

  await server.owner.in(id).put('/settings', { settings: { silent_source_minutes: 10 } });
  await ship('b.exe');
  expect([await afterMinutes(9), await afterMinutes(1)]).toEqual([1, 2]);

  await ship('c.exe');
  const [{ entity_id }] = await server.owner.in(id).get('/agents?source=sysmon');
  await server.owner.in(id).put('/agents', { entity_id, removed: true });
  expect(await afterMinutes(60)).toBe(2);
  expect(await hooks.log()).not.toContainEqual(
    expect.objectContaining({ subject: expect.stringContaining('Sysmon') }),
  );
});
