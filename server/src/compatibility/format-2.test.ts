/** What format 2 stored must open whole. A new format adds a folder, and changes none. */
import { join } from 'node:path';
import { redoubt } from '../testing/command';
import { DESTINATIONS, readAll } from '../testing/feed';
import { TestServer } from '../testing/harness';
import { samplesOf, startOnSample } from '../testing/samples';

const server = new TestServer();
beforeAll(() => startOnSample(server, 'format-2'));
afterAll(() => server.stop());

async function idOf(name: string) {
  return (await server.owner.get('/organization/all')).find((each) => each.name === name).entity_id;
}

test('its backup serves the incident, the restore, the rollout, the feed and the staged release', async () => {
  const owner = server.owner.in(await idOf('Clinic'));
  expect(await owner.get('/incidents')).toMatchObject([
    { number: 1, state: 'acknowledged', title: 'openssl on files-01', due_for: 'contain' },
  ]);
  expect(await owner.get('/restores')).toMatchObject([{ state: 'finished', outcomes: { restored: 1 } }]);
  expect(await owner.get('/rollouts')).toMatchObject([{ state: 'done', hosts: { upgraded: 1 } }]);
  expect(await owner.get(DESTINATIONS)).toMatchObject([{ kind: 'splunk_hec' }]);
  expect((await readAll(owner)).map(({ type }) => type)).toEqual(
    expect.arrayContaining(['alert.opened', 'incident.opened', 'incident.acknowledged']),
  );
  expect(await server.owner.get('/remotes')).toContainEqual(
    expect.objectContaining({ name: 'mf-notes', version: '1.1.0', staged_for: [expect.objectContaining({ name: 'Clinic' })] }),
  );
});

test('its configuration file is read, and matches its backup', async () => {
  const key = await server.key(await idOf('Provider'), 'manage');
  const words = ['apply', join(samplesOf('format-2'), 'customers.yaml'), '--check', '--prune'];
  expect(await redoubt({ REDOUBT_API_KEY: key.token }, [...words, '--server', server.url]).ended).toEqual({
    code: 0,
    stdout: 'Nothing to change.\n',
    stderr: '',
  });
});
