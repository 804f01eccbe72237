/**
 * Uses every route of the OpenAPI document that is not a GET, and watches the audit trail. A new
 * route must be used here, and write an entry, or have its reason in the list below.
 */
import { makePasswordLink } from '../../operations/operator/recovery';
import { aFinding } from '../../testing/agent';
import { Client } from '../../testing/client';
import { DESTINATIONS, fillFeedTables } from '../../testing/feed';
import { OWNER, PASSWORD } from '../../testing/harness';
import { hit, incidentRequest } from '../../testing/incidents';
import { fillOverviewTables } from '../../testing/overview';
import { startOpenId } from '../../testing/outside/openid';
import { aPng } from '../../testing/png';
import { fillPolicyTables } from '../../testing/policies';
import { aRelease } from '../../testing/releases';
import { RESTORING } from '../../testing/restores';
import { useRollouts } from '../../testing/rollouts';
import { newAddress, partsOf, pathOfLink, useSignInServer } from '../../testing/sign-in';
import { CHANNELS, fillTriageTables } from '../../testing/triage';

const UNAUDITED = {
  'only read': [
    'POST /auth/get-sso-info',
    'POST /configuration/plan',
    'POST /invitation/preview',
    'POST /link/check',
    'POST /live/auth',
    'POST /organization/notification-preferences/preview',
    'POST /organization/{id}/user/import/preview',
    'POST /process-list/preview',
    'POST /hostgroup/preview',
    'POST /script_policy/preview',
    'POST /script_policy/test',
    'POST /settings/preview',
    'POST /rollouts/preview',
    'POST /agent/v1/check',
    'POST /agent/v1/placement',
    'POST /agent/v1/policy-part',
  ],
  'mail a link at the wish of anyone, and using the link is audited': [
    'POST /resend_confirmation',
    'POST /reset_password',
    'POST /session/link',
    'POST /signup',
  ],
  'are a step of something that is audited at its end': ['POST /runtimes/parts'],
  'are routine traffic, not the act of a person': [
    'POST /agent/v1/poll',
    'POST /agent/v1/reports',
    'POST /ingest/falco',
    'POST /ingest/sysmon',
    'POST /ingest/wazuh',
    'POST /remotes/failures',
    'POST /session/renew',
  ],
};

const server = useSignInServer({
  REDOUBT_ADMIN_EMAIL: '',
  REDOUBT_ADMIN_PASSWORD: '',
  REDOUBT_SIGNUP_ENABLED: 'true',
  // Lets an organization opt in. Nothing is analysed after that.
  REDOUBT_AI_BASE_URL: 'http://127.0.0.1:0/v1',
  REDOUBT_AI_MODEL: 'never-called',
});

async function useAccounts() {
  const { anonymous } = server;
  const email = newAddress();
  await anonymous.post('/signup', { email, password: PASSWORD, first_name: 'New' });
  await anonymous.post(`/verify/${pathOfLink(await server.nextLink(email))}`);
  for (const [ask, use] of [
    ['/reset_password', '/reset_password'],
    ['/session/link', '/session/login'],
  ] as const) {
    const link = pathOfLink(await server.askForLink(ask, email));
    await anonymous.post(`${use}/${link}`, { password: PASSWORD });
  }
  const { services } = server.running;
  const printed = await server.database.transaction((tx) => makePasswordLink(services, tx, email));
  const operatorsLink = pathOfLink(partsOf(/http\S+/.exec(printed)[0]));
  await anonymous.post(`/session/reset_password/${operatorsLink}`, { password: PASSWORD });

  const user = await server.signIn(email);
  await user.put('/clickwrap/accept');
  await user.post('/reauthenticate', { password: PASSWORD });
  const method = await user.post('/social/github/link', await server.socialGrant('github', email));
  await anonymous.post('/social/github', await server.socialGrant('github', email));
  await user.delete(`/social/${method.entity_id}`);
  const other = (await user.get('/sessions')).find(({ current }) => !current);
  await user.delete(`/sessions/${other.entity_id}`);

  const { secret } = await server.turnMfaOn(user);
  const { codes } = await user.post('/recovery_codes', { otp: server.nextCode(secret) });
  const challenge = async () =>
    (await anonymous.post('/login', { email, password: PASSWORD })).auth;
  await anonymous.post('/login_mfa', { ...(await challenge()), otp: server.nextCode(secret) });
  await anonymous.post('/verify_recovery_code', { ...(await challenge()), code: codes[0] });
  const replaced = await user.post('/replace_mfa/qrcode', { password: PASSWORD });
  await user.post('/replace_mfa', { otp: server.code(replaced.secret) });
  const { auth } = await anonymous.post('/login_mfa', {
    ...(await challenge()),
    otp: server.nextCode(replaced.secret),
  });
  await anonymous.post('/session/end', await new Client(server, auth.access_token).get('/user'));
  await user.put('/user', { first_name: 'Renamed' });
  await user.put('/user/profile_image', { file: await aPng('face') });
  await user.delete('/user/profile_image');
  await user.put('/update_password', { current_password: PASSWORD, new_password: `${PASSWORD}!` });
  await user.post('/logout');
}

async function useOrganizations(id: string, provider: string) {
  const owner = server.owner.in(id);
  await owner.put('/organization', { entity_id: id, contact_phone: '555 0100' });
  await owner.in(provider).put('/organization/brand', { product_name: 'Watchtower' });
  await owner.post('/organization/logo', { file: await aPng('logo') });
  await owner.delete('/organization/logo');
  await owner.in(provider).put('/organization/sign_in_policy', { require_mfa: true });
  const key = await server.key(id, 'read');
  await owner.delete(`/organization/${id}/api_keys`, { entity_id: key.id });
  const manager = await server.key(id, 'manage');
  const configuration = { version: 1, organization: { contact: { phone: '555 0101' } } };
  const { plan_id } = await manager.post('/configuration/plan', { configuration });
  await manager.post('/configuration/apply', { configuration, plan_id });

  const users = `/organization/${id}/user`;
  const email = newAddress();
  await owner.post(users, { email });
  const link = await server.nextLink(email);
  const member = await server.enter(
    await server.anonymous.post('/invitation/accept', { ...link, password: PASSWORD }),
  );
  const [invited] = (await owner.post(`${users}/import`, { text: newAddress() })).invited;
  await owner.post(`${users}/resend`, { user_id: invited.entity_id });
  const { entity_id: user_id } = (await owner.get(users)).find((each) => each.email === email);
  await owner.put(users, { user_id, role: 'viewer' });

  const openId = await startOpenId([`${server.url}/oauth/callback/${id}`]);
  try {
    const { issuer, client_id, client_secret } = openId;
    const path = '/organization/identity_provider';
    const settings = { organization_id: id, label: 'Staff', issuer, client_id, client_secret };
    const { authorization } = await owner.post(path, { ...settings, domains: [] });
    const grant = () => server.ssoGrant(authorization, email);
    await owner.post('/oauth/test', await grant());
    await member.post('/oauth/link', await grant());
    await server.anonymous.post('/oauth/login', await grant());
    await owner.delete(path, { organization_id: id });
  } finally {
    await openId.stop();
  }

  await server.turnMfaOn(member);
  await owner.post(`${users}/reset_mfa`, { user_id });
  await owner.put('/platform/employee', { email, is_employee: true });
  await owner.delete(users, { user_id });
  await owner.delete(`/organization/${id}`);
  await server.owner.post(`/organization/${id}/restore`);
}

async function useFleetAndAlerts(id: string) {
  const owner = server.owner.in(id);
  const agent = await server.agent(id);
  await owner.put('/agents', { entity_id: agent.id, name: 'Renamed' });
  const { entity_id: command } = await owner.post(`/command/${agent.id}`, {
    command_type: 'restart',
  });
  await owner.post('/commands/cancel', { entity_id: command });
  await owner.post('/command/organization', { command_type: 'run_drill' });
  const processes = [{ agent_id: agent.id, pid: 4321, start_time: '1' }];
  await owner.post('/command/processes', { command_type: 'resume', processes });

  await agent.report(aFinding());
  const { entry, view, channel } = await fillTriageTables(server, id, agent);
  const [{ entity_id }] = await owner.get('/alerts');
  const [{ entity_id: user_id }] = await owner.get('/alerts/assignees');
  await owner.post('/alerts/assign', { entity_ids: [entity_id], user_id });
  for (const act of ['dismiss', 'reopen']) await owner.post(`/alerts/${act}`, { entity_id });
  for (const act of ['dismiss', 'reopen'])
    await owner.post(`/alerts/${act}-multiple`, { entity_ids: [entity_id] });
  await owner.delete('/process-list', { entity_id: entry });
  await owner.delete('/saved_views', { entity_id: view });
  await owner.delete(CHANNELS, { entity_id: channel });
  await owner.put('/organization/analysis-preferences', { use_model: true });
}

async function useIncidents(id: string, provider: string) {
  const owner = server.owner.in(id);
  const agent = await server.agent(id, 'hit');
  await agent.poll(RESTORING);
  await agent.report(
    hit(server, 1, { name: 'a' }, { attack_id: 'a' }),
    hit(server, 1, { name: 'b' }),
  );
  const [{ entity_id }] = await owner.get(`/incidents?agent_id=${agent.id}`);
  const [alert] = await owner.get(`/alerts?agent_id=${agent.id}`);
  const path = `/incidents/${entity_id}`;
  await owner.put(path, { summary: 'So far' });
  const part = await owner.post(`${path}/split`, { alert_ids: [alert.id] });
  const body = { ...incidentRequest(path, agent.id), incident_ids: [part.entity_id] };
  for (const act of [
    'merge',
    'acknowledge',
    'notes',
    'contain',
    'restore',
    'checklist',
    'close',
    'reopen',
  ])
    await owner.post(`${path}/${act}`, body);
  await owner.in(provider).put('/incidents/targets', body);
}

async function useFeed(id: string) {
  const destination = { entity_id: await fillFeedTables(server, id) };
  await server.owner.in(id).post(`${DESTINATIONS}/test`, destination);
  await server.owner.in(id).delete(DESTINATIONS, destination);
}

async function usePolicies(id: string) {
  const owner = server.owner.in(id);
  const { group, rule } = await fillPolicyTables(server, id, await server.agent(id));
  const interpreter = await owner.post('/exec_script', { data: { executable_name: 'tclsh' } });
  await owner.put('/settings', { settings: { decoys: true } });
  const things = {
    '/script_policy': rule,
    '/hostgroup': group,
    '/exec_script': interpreter.entity_id,
  };
  for (const [path, entity_id] of Object.entries(things)) {
    await owner.put(path, { entity_id, name: 'Renamed' });
    await owner.delete(path, { entity_id });
  }
}

test('every route that changes something writes an audit entry', async () => {
  const { paths } = await server.anonymous.get('/openapi.json');
  const routes = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    )
    // The wiper's routes run the same functions as their twins.
    .filter((route) => !route.startsWith('GET ') && !route.includes(' /wiper/'));
  const routeOf = (call: string) =>
    routes.find((route) => route === call) ??
    routes.find((route) => new RegExp(`^${route.replace(/\{\w+\}/g, '[^/]+')}$`).test(call));
  const entries = async () =>
    (await server.database.unscoped.selectFrom('audit_log').select('serial').execute()).length;

  const audited = new Set<string>();
  const { call } = Client.prototype;
  jest.spyOn(Client.prototype, 'call').mockImplementation(async function (this: Client, ...given) {
    const before = await entries();
    const answer = await call.apply(this, given);
    if (answer.status === 200 && (await entries()) > before)
      audited.add(routeOf(`${given[0]} ${given[1]}`));
    return answer;
  });

  const token = new URL(server.running.setupLink).searchParams.get('token');
  await server.anonymous.post('/setup', { ...OWNER, token, first_name: 'Owner' });
  await server.signInOwner();
  const provider = await server.organization('Provider', 'mssp');
  const id = await server.organization('Client', 'client', provider);
  await useAccounts();
  await useFleetAndAlerts(id);
  await useIncidents(id, provider);
  await useFeed(id);
  await usePolicies(id);
  await fillOverviewTables(server, id, await server.agent(id));
  await useRollouts(server, id);
  await useOrganizations(id, provider);
  const notes = { name: 'mf-notes', version: '1.0.0' };
  await server.owner.post('/remotes', {
    ...aRelease('mf-notes', '1.0.0'),
    organizations: [server.platformId],
  });
  await server.owner.post('/remotes/stage', {
    ...notes,
    organizations: [await server.organization('Pilot')],
  });
  await server.owner.post('/remotes/promote', notes);
  await server.owner.post('/remotes/rollback', { name: 'mf-notes' });

  expect(routes.filter((route) => !audited.has(route)).sort()).toEqual(
    Object.values(UNAUDITED).flat().sort(),
  );
}, 900_000);
