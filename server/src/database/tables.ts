import type { LinkKind } from '@redoubt/shared-contracts/account-links';
import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { Verdict } from '@redoubt/shared-contracts/alerts';
import type { KeyScope, KeyStatus } from '@redoubt/shared-contracts/api-keys';
import type { BrandSettings } from '@redoubt/shared-contracts/branding';
import type {
  Attribution,
  FileAction,
  Finding,
  FindingResponse,
  Severity,
  Variant,
} from '@redoubt/shared-contracts/findings';
import type { SocialProvider } from '@redoubt/shared-contracts/identity';
import type { OrganizationType, Role } from '@redoubt/shared-contracts/organizations';
import type { ColumnType, Generated, GeneratedAlways, Selectable } from 'kysely';
import type { ProviderMetadata } from '../sso/discovery';

/** Read as a value, written as the text that `json()` makes. */
type Json<Value> = ColumnType<Value, string, string>;
type OptionalJson<Value> = ColumnType<Value | null, string | null | undefined, string | null>;

interface Tenant {
  organization_id: string;
}

/** How a sign-in began. */
export type SignInMethod = 'setup' | 'password' | 'link' | 'invitation' | 'sso' | SocialProvider;

interface Person {
  email: string;
  first_name: string;
  last_name: string;
}

export interface Tables {
  redoubt_migrations: { name: string; applied_by: string; applied_at: Generated<Date> };
  settings: { name: 'data_key' | 'sample_data'; value: string };
  users: Person & {
    id: string;
    password_hash: string | null;
    /** False for an account made from a copied invitation link, which anyone could have held. */
    email_verified: boolean;
    last_sign_in_at: Date | null;
    is_owner: boolean;
    is_employee: boolean;
    terms_version: string | null;
    /** Sealed. MFA is on exactly when this is set. */
    mfa_secret: string | null;
    mfa_last_step: number | null;
    mfa_pending_secret: string | null;
    mfa_pending_step: number | null;
    created_at: Date;
  };
  sessions: {
    id: string;
    user_id: string;
    token_hash: string;
    method: SignInMethod;
    identity_id: string | null;
    /** Set exactly when the session came through an organization's identity provider. */
    identity_provider_id: string | null;
    ip_address: string | null;
    user_agent: string;
    created_at: Date;
    authenticated_at: Date;
    last_used_at: Date;
    expires_at: Date;
  };
  one_time_tokens: {
    token_hash: string;
    purpose: 'setup' | 'mfa_challenge' | LinkKind;
    user_id: string | null;
    signup_id: string | null;
    /** With `identity_id`, the first factor that led to a challenge. */
    method: SignInMethod | null;
    identity_id: string | null;
    expires_at: Date;
  };
  signups: Person & {
    id: string;
    organization_name: string | null;
    password_hash: string;
    /** The address was signed up with more than one password. */
    contested: boolean;
    expires_at: Date;
  };
  identities: {
    id: string;
    user_id: string;
    provider: SocialProvider | 'sso';
    identity_provider_id: string | null;
    issuer: string;
    subject: string;
    /** For people only. It never decides who is signed in. */
    account: string;
    created_at: Date;
    last_used_at: Date | null;
  };
  identity_providers: Tenant & {
    id: string;
    label: string;
    issuer: string;
    client_id: string;
    client_secret_sealed: string | null;
    metadata: Json<ProviderMetadata>;
    domains: string[];
    required: boolean;
    tested_at: Date | null;
  };
  invitations: Tenant &
    Person & {
      id: string;
      role: Role;
      mailed_hash: string;
      copied_hash: string | null;
      created_at: Date;
      expires_at: Date;
    };
  recovery_codes: { user_id: string; code_hash: string };
  attempts: { counter: string; count: number; expires_at: Date };
  organizations: {
    id: string;
    name: string;
    organization_type: OrganizationType;
    managed_by: string | null;
    first_name: Generated<string>;
    last_name: Generated<string>;
    contact_email: Generated<string>;
    contact_phone: Generated<string>;
    slack_hook_sealed: string | null;
    logo: string | null;
    alert_only_mode: Generated<boolean>;
    wiper_alert_only_mode: Generated<boolean>;
    watch_folders: Generated<string[]>;
    require_mfa: Generated<boolean>;
    channel_epoch: Generated<number>;
    created_at: Date;
    /** Set while it can still be restored. Nobody reaches it meanwhile. */
    deleted_at: Date | null;
    deleted_by: string | null;
  };
  brands: Tenant & Record<keyof BrandSettings, string | null>;
  memberships: Tenant & {
    user_id: string;
    role: Role;
    serial: GeneratedAlways<number>;
    created_at: Date;
  };
  api_keys: Tenant & {
    id: string;
    parent_id: string | null;
    label: string;
    status: KeyStatus;
    scopes: KeyScope[];
    secret_hash: string;
    secret_prefix: string;
    created_by_id: string | null;
    created_by: string | null;
    created_at: Date;
    expires_at: Date | null;
    last_used_at: Date | null;
  };
  audit_log: {
    serial: GeneratedAlways<number>;
    organization_id: string | null;
    at: Date;
    log_type: string;
    action: string;
    actor_kind: string;
    actor_id: string | null;
    actor_name: string;
    ip_address: string | null;
    target_id: string | null;
    before: OptionalJson<object>;
    after: OptionalJson<object>;
  };
  agents: Tenant & {
    id: string;
    install_id: string;
    credential_hash: string;
    revoked_at: Date | null;
    hostname: string;
    platform: string;
    system: string;
    architecture: string;
    version: string;
    capabilities: Json<string[]>;
    coverage: OptionalJson<Coverage>;
    enrolled_at: Date;
    last_poll: Date | null;
    stopped: Generated<boolean>;
    clock_skew_ms: Generated<number>;
    dropped_reports: Generated<number>;
    unseen_crash_logs: Generated<number>;
    unseen_suspicious_processes: Generated<number>;
    unseen_wiper_suspicious_processes: Generated<number>;
  };
  agent_streams: Tenant & {
    agent_id: string;
    stream: string;
    acknowledged: number;
    last_report: Date;
  };
  alert_groups: Tenant & {
    id: string;
    serial: GeneratedAlways<number>;
    agent_id: string;
    variant: Variant;
    group_key: string;
    hostname: string;
    drill: boolean;
    severity: Severity;
    rule_id: string;
    rule_title: string;
    rule_technique: string | null;
    summary: string;
    process_name: string;
    process_path: string | null;
    attribution: Attribution;
    folder: string | null;
    file_action: FileAction;
    response: Json<FindingResponse>;
    count: number;
    file_count: number;
    started_ms: number;
    ended_ms: number;
    first_seen: Date;
    last_seen: Date;
    dismissed: Generated<boolean>;
    dismissed_at: Date | null;
    dismissed_by: string | null;
    verdict: Verdict | null;
    note: string | null;
  };
  findings: Tenant & {
    id: string;
    serial: GeneratedAlways<number>;
    agent_id: string;
    variant: Variant;
    group_id: string | null;
    /** Its place in the group, from 1. */
    position: number | null;
    received_at: Date;
    format: Generated<number>;
    data: Json<Finding>;
  };
}

export type Row<Table extends keyof Tables> = Selectable<Tables[Table]>;
