import { isIP } from 'node:net';
import { entityId } from '@redoubt/shared-contracts/envelope';
import type { FastifyRequest } from 'fastify';
import { describeAccess, keyScopesOf, type Access, type RequestPart } from '../../core/http/access';
import { ApiError, badField, forbidden, unauthorized } from '../../core/http/api-error';
import type { App } from '../../core/http/create-app';
import { kindOfToken } from '../../core/secrets/tokens';
import type { Services } from '../../core/services';
import { hasAcceptedTerms } from '../users/users';
import { isPlatformAdmin, mustEnrolMfa } from './account';
import {
  agentFinder,
  findKey,
  findUser,
  grantsScope,
  type AgentCaller,
  type Caller,
  type KeyCaller,
  type Visitor,
} from './callers';
import { asManager } from './manage-scope';
import { resolveScope, type Scope } from './scope';

const callers = new WeakMap<FastifyRequest, Caller>();
const scopes = new WeakMap<FastifyRequest, Scope>();

/** The caller that the route's access let in. */
export function callerOf<Kind extends Caller['kind']>(
  request: FastifyRequest,
  ...kinds: Kind[]
): Extract<Caller, { kind: Kind }> {
  const caller = callers.get(request);
  if (!kinds.some((kind) => kind === caller?.kind)) {
    throw new Error(`The access of ${request.routeOptions.url} does not ask for a ${kinds.join()}`);
  }
  return caller as Extract<Caller, { kind: Kind }>;
}

export function scopeOf(request: FastifyRequest): Scope {
  const scope = scopes.get(request);
  if (!scope) throw new Error(`The access of ${request.routeOptions.url} gives no scope`);
  return scope;
}

/** A proxy may pass on something that is no address; then the proxy's own is all we know. */
export function addressOf(request: FastifyRequest): string | null {
  const address = isIP(request.ip) ? request.ip : request.socket.remoteAddress;
  return address?.replace(/^::ffff:(?=\d+\.)/i, '') ?? null;
}

export function visitorOf(request: FastifyRequest): Visitor {
  return { address: addressOf(request), userAgent: request.headers['user-agent'] };
}

export function enforceAccess(app: App, services: Services): void {
  const findAgent = agentFinder(services);

  app.addHook('onRoute', ({ method, url, config, schema }) => {
    const route = `${String(method)} ${url}`;
    if (!config?.access) throw new Error(`${route} does not declare who may call it`);
    if (!schema?.response) throw new Error(`${route} does not declare its response`);
  });

  // Before the body is read, so that a stranger cannot make us parse one.
  app.addHook('onRequest', async (request) => {
    const { access } = request.routeOptions.config;
    if (!access || access.who === 'anyone') return;
    let caller: Caller;
    try {
      caller = await identify(services, findAgent, request, access);
    } catch (error) {
      throw access.who === 'agent' ? withoutEndingAgent(request, error) : error;
    }
    admit(services, caller, access);
    if (access.who === 'key' && caller.kind === 'key') requireOwnOrganization(request, caller);
    const mayManage = keyScopesOf(access).includes('manage');
    if (mayManage && caller.kind === 'key' && caller.scopes.includes('manage'))
      caller = asManager(caller);
    callers.set(request, caller);
  });

  // After validation, because the organization may be named in the request's fields.
  app.addHook('preHandler', async (request) => {
    const { access, variant } = request.routeOptions.config;
    if (access?.who !== 'member') return;
    const named = access.organizationFrom && fieldOf(request, ...access.organizationFrom);
    const hasScope = request.routeOptions.schema?.querystring !== undefined;
    const scope = await resolveScope(services.database.unscoped, callerOf(request, 'user', 'key'), {
      role: access.role,
      variant,
      organizationId: named ?? organizationInHeader(request),
      managed: hasScope && fieldOf(request, 'query', 'scope') === 'managed',
    });
    scopes.set(request, scope);
  });
}

function fieldOf(
  request: FastifyRequest,
  parts: RequestPart | RequestPart[],
  name: string,
): string | undefined {
  const values = [parts].flat().map((part) => (request[part] as Record<string, unknown>)[name]);
  return values.find((value) => typeof value === 'string');
}

export function organizationInHeader(request: FastifyRequest): string | undefined {
  const given = request.headers['x-organization-id'];
  if (!given) return undefined;
  const { data } = entityId.safeParse(given);
  if (!data) throw badField('x-organization-id', "Expected an organization's entity_id");
  return data;
}

/** Such a call always acts in the key's own organization, so a header that names another is a mistake. */
function requireOwnOrganization(request: FastifyRequest, { organizationId }: KeyCaller): void {
  const named = organizationInHeader(request);
  if (!named || named.toLowerCase() === organizationId) return;
  throw forbidden(
    'organization_forbidden',
    'This call acts only in the organization that the API key belongs to. Use a key of the organization in x-organization-id, or leave the header out.',
  );
}

/**
 * Older agents stop for good on any 401. Only a revocation may do that, and not a start on an empty
 * database or a proxy that drops the header.
 */
function withoutEndingAgent({ headers }: FastifyRequest, error: unknown): unknown {
  if (!(error instanceof ApiError) || error.status !== 401) return error;
  const isSpared =
    headers['user-agent']?.startsWith('redoubt-agent/') && error.details.code !== 'agent_revoked';
  return isSpared ? new ApiError(403, error.message, error.details) : error;
}

function identify(
  services: Services,
  findAgent: (credential: string) => Promise<AgentCaller>,
  request: FastifyRequest,
  access: Access,
): Promise<Caller> {
  const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (!token) {
    throw unauthorized(
      'token_missing',
      'Sign in, or send the header "Authorization: Bearer <key>".',
    );
  }
  // What looks like none of our tokens is refused as the kind that the route expects.
  switch (kindOfToken(token) ?? access.who) {
    case 'key':
      return findKey(services, token, addressOf(request));
    case 'agent':
      return findAgent(token);
    default:
      return findUser(services, token, addressOf(request));
  }
}

function admit({ config }: Services, caller: Caller, access: Access): void {
  if (caller.kind === 'agent' && access.who === 'agent') return;

  const accepted = keyScopesOf(access);
  if (caller.kind === 'key' && accepted.length) {
    if (accepted.some((scope) => grantsScope(caller.scopes, scope))) return;
    throw forbidden(
      'scope_required',
      `The API key lacks the ${accepted.join(' or ')} scope. Add it under API Keys, or use another key.`,
    );
  }

  if (caller.kind === 'user' && (access.who === 'user' || access.who === 'member')) {
    const prerequisites = access.who === 'user' ? access.prerequisites : 'terms and mfa';
    if (prerequisites !== 'none' && !hasAcceptedTerms(config, caller.account)) {
      throw forbidden('terms_required', 'Accept the terms of service first');
    }
    if (prerequisites === 'terms and mfa' && mustEnrolMfa(config, caller.account)) {
      throw forbidden('mfa_required', 'Turn on multi-factor authentication first');
    }
    const staff = 'staff' in access && access.staff;
    if (staff === 'platform admin' && !isPlatformAdmin(config, caller.account)) {
      throw forbidden('role_required', 'This is for platform admins');
    }
    if (staff === 'employee' && !caller.access.everywhere) {
      throw forbidden('employee_required', 'This call is for employees');
    }
    if ('changesAccount' in access && caller.account.ssoOrganizationId) {
      throw forbidden(
        'sso_session',
        'Single sign-on cannot change your account. Sign in with your password or a mailed link.',
      );
    }
    return;
  }

  throw forbidden('caller_forbidden', `This call is for ${describeAccess(access)}`);
}
