import type { BrandSettings } from '@redoubt/shared-contracts/branding';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { OrganizationType, Role } from '@redoubt/shared-contracts/organizations';
import type { Settings } from '@redoubt/shared-contracts/settings';
import type { Generated, GeneratedAlways } from 'kysely';
import type { JsonWithDefault, Tenant } from './columns';

export interface TenancyTables {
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
    slack_hook_set_by_id: string | null;
    logo: string | null;
    variants: Generated<Variant[]>;
    require_mfa: Generated<boolean>;
    /** Its alerts' evidence may be sent to the operator's language model. */
    use_model: Generated<boolean>;
    /** The built-in values that differ for it, since it is older than a setting. */
    built_in_settings: JsonWithDefault<Partial<Settings>>;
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
    /** The only customers in which a provider's member holds the role. Null is all of them. */
    customers: string[] | null;
    serial: GeneratedAlways<number>;
    invited_by_id: string | null;
    created_at: Date;
  };
  former_members: Tenant & { user_id: string; removed_at: Date; customers: string[] | null };
}
