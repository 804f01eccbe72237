import { randomUUID } from 'node:crypto';
import { hash } from '@node-rs/argon2';
import type { KeyScope } from '@redoubt/shared-contracts/api-keys';
import type { OrganizationType, Role } from '@redoubt/shared-contracts/organizations';
import { Secret, TOTP } from 'otpauth';
import { readConfig, type Config } from '../core/config/config';
import { hashPassword } from '../core/secrets/passwords';
import { createUser } from '../identity/users/create-user';
import { startServer, type RunningServer } from '../operations/serve/server';
import { enrollAgent } from './agent';
import { Client } from './client';
import { rethrow, scratchFolder } from './run';
import { freshStorage } from './storage';

export const PASSWORD = 'a long enough password';
export const OWNER = { email: 'owner@example.com', password: PASSWORD };

/** A hash carries its own cost, so the thousand users that tests make are cheap to sign in too. */
const CHEAPLY = { memoryCost: 8, timeCost: 1 };

type Settings = Record<string, string>;

/** The real server on a database of its own, with a clock that stands still until it is moved. */
export class TestServer {
  running!: RunningServer;
  now = new Date();
  anonymous = new Client(this);
  owner!: Client;
  platformId!: string;
  storage?: Settings;
  outbox = scratchFolder();

  constructor(
    private readonly settings: Settings = {},
    private readonly overrides: Partial<Config> = {},
  ) {}

  get url() {
    return this.running.url;
  }

  get database() {
    return this.running.services.database;
  }

  async start(settings: Settings = {}) {
    this.storage ??= await freshStorage();
    const config = readConfig({
      PORT: '0',
      REDOUBT_LOG_LEVEL: 'error',
      REDOUBT_ADMIN_EMAIL: OWNER.email,
      REDOUBT_ADMIN_PASSWORD: OWNER.password,
      REDOUBT_ENFORCE_ADMIN_MFA: 'false',
      REDOUBT_MAIL_OUTBOX: this.outbox,
      ...this.storage,
      ...this.settings,
      ...settings,
    });
    this.running = await startServer(
      { ...config, ...this.overrides },
      { onFatal: rethrow, now: () => this.now },
    );
    if (!this.running.setupLink && !this.owner) await this.signInOwner();
  }

  async stop() {
    await this.running?.stop();
  }

  async restart(settings: Settings = {}) {
    await this.stop();
    await this.start(settings);
  }

  advance(milliseconds: number) {
    this.now = new Date(this.now.getTime() + milliseconds);
  }

  code(secret: string) {
    return TOTP.generate({ secret: Secret.fromBase32(secret), timestamp: this.now.getTime() });
  }

  async signIn(email: string, password = PASSWORD) {
    const { auth } = await this.anonymous.post('/login', { email, password });
    return new Client(this, auth.access_token);
  }

  async signInOwner() {
    this.owner = await this.signIn(OWNER.email);
    this.platformId = (await this.owner.put('/clickwrap/accept')).organizations[0].entity_id;
  }

  async organization(
    name: string,
    organization_type: OrganizationType = 'client',
    managed_by?: string,
  ): Promise<string> {
    return (
      await this.owner.post('/organization', {
        organization_name: name,
        organization_type,
        managed_by,
      })
    ).entity_id;
  }

  /** A signed-in user who has accepted the terms, with these roles by organization id. */
  async user(roles: Record<string, Role> = {}, password = PASSWORD) {
    const email = `user-${randomUUID()}@example.com`;
    const memberships = Object.entries(roles).map(([organizationId, role]) => ({
      organizationId,
      role,
    }));
    const details = {
      email,
      first_name: 'Test',
      last_name: 'User',
      password_hash: await (password === PASSWORD
        ? hash(password, CHEAPLY)
        : hashPassword(password)),
      memberships,
    };
    const actor = { kind: 'system', id: null, name: 'Test', address: null } as const;
    const { id } = await this.database.transaction((tx) =>
      createUser(tx, { actor, at: this.now }, details),
    );
    const client = await this.signIn(email, password);
    await client.put('/clickwrap/accept');
    return Object.assign(client, { id, email });
  }

  /** A provider's member who reaches only these customers. */
  async limitedUser(providerId: string, role: Role, customers: string[]) {
    const user = await this.user({ [providerId]: role });
    await this.owner.put(`/organization/${providerId}/user`, { user_id: user.id, customers });
    return user;
  }

  async key(organizationId: string, ...scopes: KeyScope[]) {
    const key = await this.owner.post(`/organization/${organizationId}/api_keys`, {
      label: 'Test',
      scopes,
    });
    return Object.assign(new Client(this, key.secret), { id: key.entity_id as string });
  }

  async publishKey(...remotes: string[]) {
    const key = await this.owner.post(`/organization/${this.platformId}/api_keys`, {
      label: 'Pipeline',
      scopes: ['publish'],
      remotes,
    });
    return Object.assign(new Client(this, key.secret), { id: key.entity_id as string });
  }

  async agent(organizationId: string, hostname?: string) {
    return enrollAgent(await this.key(organizationId, 'enroll'), hostname);
  }

  /** A new client organization with an analyst and an agent. */
  async customer(name = 'Customer', providerId?: string) {
    const id = await this.organization(name, 'client', providerId);
    return { id, analyst: await this.user({ [id]: 'analyst' }), agent: await this.agent(id) };
  }

  auditTrail(targetId: string) {
    return this.database.unscoped
      .selectFrom('audit_log')
      .selectAll()
      .where('target_id', '=', targetId)
      .orderBy('serial')
      .execute();
  }
}

export type Customer = Awaited<ReturnType<TestServer['customer']>>;

/** Call it at the top of a test file or a `describe`. */
export function useServer(settings?: Settings, overrides?: Partial<Config>): TestServer {
  const server = new TestServer(settings, overrides);
  beforeAll(() => server.start());
  afterAll(() => server.stop());
  return server;
}
