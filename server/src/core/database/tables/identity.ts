import type { LinkKind } from '@redoubt/shared-contracts/account-links';
import type { KeyScope, KeyStatus } from '@redoubt/shared-contracts/api-keys';
import type { SocialProvider } from '@redoubt/shared-contracts/identity';
import type { InvitationMail } from '@redoubt/shared-contracts/members';
import type { Role } from '@redoubt/shared-contracts/organizations';
import type { Generated } from 'kysely';
import type { Json, Tenant } from './columns';

/** How a sign-in began. */
export type SignInMethod = 'setup' | 'password' | 'link' | 'invitation' | 'sso' | SocialProvider;

interface Person {
  email: string;
  first_name: string;
  last_name: string;
}

export type ClientAuthMethod = 'client_secret_basic' | 'client_secret_post';

/** The part of a discovery document that is stored. A type, since openid-client wants one that it can index. */
export type ProviderMetadata = {
  issuer: string;
  authorization_endpoint: string;
  token_endpoint: string;
  jwks_uri: string;
  userinfo_endpoint?: string;
  token_endpoint_auth_methods_supported?: string[];
  id_token_signing_alg_values_supported?: string[];
};

export interface IdentityTables {
  users: Person & {
    id: string;
    password_hash: string | null;
    /** False for an account made from a copied invitation link, which anyone could have held. */
    email_verified: boolean;
    last_sign_in_at: Date | null;
    is_owner: boolean;
    is_employee: boolean;
    /** Removed from the platform's organization, and so no platform admin, even if listed as one. */
    left_platform: Generated<boolean>;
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
    /** Set once the provider has refused one method and taken the other. */
    client_auth_method: ClientAuthMethod | null;
    metadata: Json<ProviderMetadata>;
    domains: string[];
    required: boolean;
    tested_at: Date | null;
    /** Who chose the issuer and client. */
    set_up_by_id: string | null;
  };
  invitations: Tenant &
    Person & {
      id: string;
      role: Role;
      customers: string[] | null;
      mailed_hash: string;
      copied_hash: string | null;
      /** Who last sent it, and so saw the copied link. */
      invited_by_id: string | null;
      mail_status: InvitationMail['status'] | null;
      mail_attempts: Generated<number>;
      mail_error: string | null;
      created_at: Date;
      expires_at: Date;
    };
  profile_images: { user_id: string; image: string };
  recovery_codes: { user_id: string; code_hash: string };
  attempts: { counter: string; count: number; expires_at: Date };
  api_keys: Tenant & {
    id: string;
    parent_id: string | null;
    label: string;
    status: KeyStatus;
    scopes: KeyScope[];
    /** Those that a key of the `publish` scope may ship. */
    remotes: Generated<string[]>;
    secret_hash: string;
    secret_prefix: string;
    /** False for a key from before a provider's could enrol hosts in its customers. */
    enrolls_customers: Generated<boolean>;
    created_by_id: string | null;
    created_by: string | null;
    created_at: Date;
    expires_at: Date | null;
    last_used_at: Date | null;
  };
}
