import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { readConfig } from '../../core/config/config';
import { sendMail } from '../../core/mail/delivery';
import { keyIdOf } from '../../core/secrets/operator-key';
import { PACKAGE_ROOT } from '../../installation';
import { aFinding } from '../../testing/agent';
import { Client } from '../../testing/client';
import { eventually } from '../../testing/eventually';
import { DESTINATIONS } from '../../testing/feed';
import { PASSWORD } from '../../testing/harness';
import { serve } from '../../testing/outside/http';
import { startOpenId } from '../../testing/outside/openid';
import { startSplunk } from '../../testing/outside/splunk';
import { answerChallenge, rotateKey, sealedValues, stopAndRotate } from '../../testing/rotation';
import { quiet, rethrow, scratchFolder } from '../../testing/run';
import { newAddress, useSignInServer } from '../../testing/sign-in';
import { createPostgresDatabase, postgresUrl } from '../../testing/storage';
import { CHANNELS } from '../../testing/triage';
import { backUp } from '../backup/backup';
import { restore } from '../backup/restore';
import { SEALED_COLUMNS } from './reseal';

const server = useSignInServer();
const job = { log: quiet, onFatal: rethrow, say() {} };
const cleanups: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));

async function emptyPlace(): Promise<Record<string, string>> {
  return globalThis.DATABASE_ENGINE === 'postgres'
    ? { DATABASE_URL: postgresUrl(await createPostgresDatabase('owner redoubt')) }
    : { REDOUBT_DATA_DIR: scratchFolder() };
}

test('every column that holds a secret is listed, and so is everything that seals one', async () => {
  const { rows } = await sql<{ name: string }>`select table_name || '.' || column_name as name
    from information_schema.columns where table_schema = 'public' and column_name ~ 'sealed|secret$'`.execute(
    server.database.unscoped,
  );
  const listed = SEALED_COLUMNS.filter(({ field }) => !field).map(
    ({ table, column }) => `${table}.${column}`,
  );
  expect(rows.map(({ name }) => name).sort()).toEqual(listed.sort());

  const source = join(PACKAGE_ROOT, 'server/src');
  const sealers = fs
    .readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((file) =>
      /^(?!core\/secrets\/|operations\/key-rotation\/).*(?<!\.test)\.ts$/.test(file),
    )
    .flatMap((file) =>
      (fs.readFileSync(join(source, file), 'utf8').match(/\.seal\(/g) ?? []).map(() => file),
    );
  // Add a new one here once SEALED_COLUMNS has the place where it stores the result.
  expect(sealers.sort()).toEqual([
    'core/jobs/jobs.ts',
    'identity/mfa/authenticator.ts',
    'identity/sso/settings.ts',
    'tenancy/organizations/changes.ts',
    'triage/feed-push/settings.ts',
    'triage/notifications/channel-secrets.ts',
  ]);
});

test('after two rotations no sealed value is as it was, and all that was sealed or signed still works', async () => {
  const { id, analyst, agent } = await server.customer();
  const { secret, codes } = await server.turnMfaOn(analyst);
  const [enrolling, leaving] = [await server.user(), await server.user()];
  const pending = await enrolling.post('/qrcode', { password: PASSWORD });
  const { logout_token } = await leaving.get('/user');
  const copy = { stream: randomUUID() };
  for (const poll of [{}, copy, {}, copy, {}]) await agent.poll(poll);

  const posts: string[] = [];
  const receiver = await serve(
    ({ url, request }) => void posts.push(`${url.pathname} ${request.headers.authorization}`),
  );
  const idp = await startOpenId([`${server.url}/oauth/callback/${id}`]);
  cleanups.push(receiver.stop, idp.stop);
  const [admin, slack_hook_url] = [server.owner.in(id), 'https://hooks.example/secret'];
  await server.owner.put('/organization', { slack_hook_url });
  await admin.put(CHANNELS, {
    kind: 'webhook',
    url: `${receiver.url}/hook`,
    headers: [{ name: 'Authorization', value: 'token' }],
  });
  const splunk = await startSplunk();
  cleanups.push(splunk.stop);
  const { entity_id } = await admin.put(DESTINATIONS, { ...splunk.settings, enabled: false });
  const { issuer, client_id, client_secret } = idp;
  const provider = {
    organization_id: id,
    label: 'Staff',
    issuer,
    client_id,
    client_secret,
    domains: [],
  };
  const { authorization } = await admin.post('/organization/identity_provider', provider);

  const { services } = server.running;
  const [db, reader] = [server.database.unscoped, newAddress()];
  await services.jobs.stop();
  await sendMail(services, db, { to: reader, letter: { kind: 'mfa_off' } });
  await sql`insert into pgboss.archive select * from pgboss.job`.execute(db);
  const before = await sealedValues(db);
  expect(before).toHaveLength(10);

  expect(await stopAndRotate(server)).toMatch('Secrets encrypted anew: 10.');
  await server.start();
  const later = await server.user();
  const between = await server.turnMfaOn(later);
  await server.inbox.next(reader);
  await stopAndRotate(server);
  await server.start();
  const after = await sealedValues(server.database.unscoped);
  expect(after.filter((value) => before.includes(value))).toEqual([]);

  const recover = (email: string, code: string) =>
    answerChallenge(server, email, '/verify_recovery_code', { code });
  expect([await recover(analyst.email, codes[0]), await recover(analyst.email, codes[0])]).toEqual([
    200, 400,
  ]);
  expect(await recover(later.email, between.codes[0])).toBe(200);
  await analyst.post('/recovery_codes', { otp: server.nextCode(secret) });
  expect(await recover(analyst.email, codes[1])).toBe(400);
  await enrolling.post('/verify_otp', { otp: server.code(pending.secret) });
  await server.anonymous.post('/session/end', { logout_token });
  expect((await leaving.call('GET', '/user')).status).toBe(401);
  const { identity } = await agent.poll(copy);
  await new Client(server, identity.credential).post('/agent/v1/reports', {
    ...copy,
    reports: [{ seq: 1, kind: 'finding', data: aFinding() }],
  });
  await eventually(() => expect(posts).toEqual(['/hook token']));
  expect(await server.owner.get('/organization/all')).toContainEqual(
    expect.objectContaining({ slack_hook_url }),
  );
  expect(await admin.post(`${DESTINATIONS}/test`, { entity_id })).toMatchObject({
    delivered: true,
  });
  // The provider looks at the code only once it has accepted the secret.
  const tested = await admin.refusal('POST', '/oauth/test', {
    identity_provider_id: authorization.identity_provider_id,
    redirect_uri: server.url + authorization.redirect_path,
    code: 'unknown',
    code_verifier: 'v'.repeat(64),
  });
  expect(tested.message).toMatch('has expired');

  const trail = await server.owner.in(server.platformId).get('/audit_logs?search=key_rotated');
  expect(trail).toMatchObject(
    [1, 2].map(() => ({ action: 'platform.encryption_key_rotated', user_name: 'Command line' })),
  );
  expect(trail[0].before.key_id).toBe(trail[1].after.key_id);
});

test('it is refused while a server runs, and afterwards says which key a backup needs', async () => {
  const refused = await rotateKey(server, { REDOUBT_NEW_ENCRYPTION_KEY: randomUUID() }).ended;
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Stop (the|every) server/),
  });

  const { storage, encryptionKey } = readConfig(server.storage!);
  await server.stop();
  const { file, head } = await backUp(storage, scratchFolder(), {}, job);
  const said = await stopAndRotate(server);
  expect(said).toMatch(
    new RegExp(`Backups made before .* need the old key, whose id is ${head.key_id}`),
  );
  const oldKey = encryptionKey ?? fs.readFileSync(/It is in (\S+):/.exec(said)![1], 'utf8').trim();
  expect(said).not.toContain(oldKey);

  const newId = /has the id (\w+)/.exec(said)![1];
  await expect(server.start({ REDOUBT_ENCRYPTION_KEY: oldKey })).rejects.toThrow(
    `to the key with the id ${newId}`,
  );
  const place = await emptyPlace();
  const restoreWith = (key: string) =>
    restore(readConfig({ ...place, REDOUBT_ENCRYPTION_KEY: key }), file, job);
  await expect(restoreWith(randomUUID())).rejects.toThrow(
    new RegExp(`backup of ${head.made_at}.* to the key with the id ${head.key_id}`),
  );
  if (encryptionKey) await restoreWith(oldKey);
  else expect(keyIdOf(oldKey)).toBe(head.key_id);
  await server.start();
});
