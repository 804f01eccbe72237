import type { Membership } from '@redoubt/detection/policies';
import type { ScriptAction } from '@redoubt/shared-contracts/script-policies';
import type { Launch } from '@redoubt/shared-contracts/script-rules';
import type { SettingName, Settings } from '@redoubt/shared-contracts/settings';
import type { Generated, GeneratedAlways } from 'kysely';
import type { Json, JsonWithDefault, Tenant } from './columns';

export interface Edited {
  id: string;
  name: string;
  revision: number;
  updated_by: string;
  updated_at: Date;
}

type Ordered = Tenant &
  Edited & {
    priority: number;
    /** A provider's, which also holds for its customers. */
    shared: Generated<boolean>;
  };

export interface PolicyTables {
  /** An organization has no row until its first change. */
  organization_policies: Tenant & {
    revision: Generated<string>;
    settings: JsonWithDefault<Partial<Settings>>;
    /** A provider's defaults for its clients. They do not hold for its own hosts. */
    client_settings: JsonWithDefault<Partial<Settings>>;
    locked: Generated<SettingName[]>;
  };
  catalogue_revision: { revision: string };
  exec_scripts: Edited & { data: string };
  host_groups: Ordered &
    Membership & {
      settings: JsonWithDefault<Partial<Settings>>;
      settings_digest: GeneratedAlways<string>;
    };
  script_policies: Ordered & {
    action: ScriptAction;
    enabled: boolean;
    hostgroup_id: string | null;
    exec_script_id: string | null;
    script_pattern: string | null;
  };
  script_runs: Tenant & {
    agent_id: string;
    key: string;
    interpreter_id: string;
    /** The latest. */
    launch: Json<Launch>;
    count: number;
    last_seen: Date;
  };
}
