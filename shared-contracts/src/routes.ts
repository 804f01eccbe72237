/**
 * What each route takes and answers. `npm run openapi` generates this file: do not edit it.
 * An `answer` is what a request resolves to: the envelope's `data`, where there is one.
 */
/* eslint-disable @typescript-eslint/no-redundant-type-constituents -- Keywords beside `string` inform the reader. */
import type { CheckedLink, LinkParameters } from './account-links';
import type {
  Agent,
  AgentCondition,
  AgentStatus,
  AgentVersions,
  FleetSettings,
  TagCount,
  UpdateAgentsBody,
} from './agents';
import type { AlertHistory } from './alert-history';
import type {
  AlertEvent,
  AlertGroup,
  AlertReference,
  Assignee,
  CollapsedAlert,
  DismissBody,
  DismissMultipleBody,
  Outbreak,
  Verdict,
} from './alerts';
import type {
  AllowBody,
  AllowPreview,
  AllowProposal,
  AllowedProcess,
  SavedAllowance,
} from './allow-list';
import type { Analysis, AnalysisPreferences } from './analysis';
import type { ApiKey, SaveApiKeyBody } from './api-keys';
import type { AuditEntry, LogType } from './audit';
import type { LoginAnswer, QrCode, SetupBody, Terms, User } from './auth';
import type { Brand, StoredBrand } from './branding';
import type {
  AlertProcess,
  CancelBody,
  Command,
  CommandBatch,
  CommandBody,
  CommandCounts,
  CommandState,
  CommandType,
  OrganizationCommandBody,
  ProcessCommandsBody,
} from './commands';
import type { ConfigurationPlan, PlanBody } from './configuration';
import type { RestoreOutcome } from './copies';
import type {
  DamageGap,
  DamageKind,
  DamageRecovery,
  DamageTotals,
  DamagedFile,
  DamagedFolder,
  RecoveryState,
} from './damage';
import type { AgentRelease } from './downloads';
import type { FeedEvent } from './events';
import type { ExecScript, InterpreterUsage } from './exec-scripts';
import type {
  FeedDestination,
  FeedDestinationBody,
  FeedDestinationTest,
} from './feed-destinations';
import type { Severity } from './findings';
import type { FootprintItem } from './footprint';
import type { GroupPreview, HostGroup } from './host-groups';
import type {
  Authorization,
  Grant,
  IdentityProvider,
  LoginMethod,
  LoginMethods,
  SaveIdentityProviderBody,
  SocialProvider,
  SsoProvider,
  SsoTestResult,
} from './identity';
import type { IncidentDamage, IncidentReport } from './incident-report';
import type {
  ChecklistStep,
  ClosedIncident,
  Incident,
  IncidentCounts,
  IncidentDetails,
  IncidentElsewhere,
  IncidentHostDetails,
  IncidentState,
  Indicator,
  ResponseTargets,
  SentCommands,
  TargetsInForce,
} from './incidents';
import type { HostSource, IngestAnswer, SourceActivity } from './ingest';
import type { CrashLog, SuspiciousProcess } from './logs';
import type {
  Footprint,
  ImportPreview,
  ImportResult,
  Invitation,
  InviteBody,
  Member,
} from './members';
import type { LatestMetric, Metric } from './metrics';
import type { MonthlyReport, ReportMailing } from './monthly-report';
import type {
  ChannelBody,
  Delivery,
  DeliveryStatus,
  NotificationChannel,
  TemplatePreview,
} from './notifications';
import type {
  CreateOrganizationBody,
  DeletedOrganization,
  Organization,
  OrganizationLogo,
  OrganizationSummary,
  Role,
  UpdateOrganizationBody,
} from './organizations';
import type { OrganizationOverview, Snooze } from './overview';
import type { EmployeeBody, StaffMember } from './platform';
import type { OrganizationProtection, ProtectionState } from './protection';
import type {
  PromoteBody,
  Release,
  ReleaseChange,
  RemoteFailure,
  RemoteFailureBody,
  RollbackBody,
  StageBody,
  StagedRelease,
} from './releases';
import type { Banner, RemoteDescription } from './remote';
import type { Restore, RestoreKey, RestoreResult } from './restores';
import type {
  AgentRollout,
  RolloutHost,
  RolloutHostState,
  RolloutPreview,
  RolloutState,
} from './rollouts';
import type { AddRuntimeBody, Runtime, RuntimeChange } from './runtimes';
import type { SavedView, SavedViewBody } from './saved-views';
import type {
  ScriptAction,
  ScriptPolicy,
  ScriptPolicyPreview,
  ScriptPolicyTest,
} from './script-policies';
import type { ActiveSession } from './sessions';
import type { EffectiveSettings, Rollout, SettingsBody, Withheld } from './settings';
import type { LeavingAlertOnly, PlannedChange } from './settings-preview';

export interface Routes {
  GET: GetRoutes;
  POST: PostRoutes;
  PUT: PutRoutes;
  DELETE: DeleteRoutes;
}

export interface GetRoutes {
  '/agents': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      status?: AgentStatus[];
      source?: HostSource[];
      tag?: string[];
      version?: string[];
      protection?: ProtectionState[];
      mode?: ('alert_only' | 'protect' | 'monitor_only')[];
      condition?: AgentCondition[];
      sort_by?: 'hostname' | 'system' | 'version' | 'last_poll' | 'enrolled_at';
      sort_desc?: boolean;
      page?: number;
      per_page?: number;
    };
    answer: Agent[];
  };
  '/agents/count': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      status?: AgentStatus[];
      source?: HostSource[];
      tag?: string[];
      version?: string[];
      protection?: ProtectionState[];
      mode?: ('alert_only' | 'protect' | 'monitor_only')[];
      condition?: AgentCondition[];
    };
    answer: { total: number };
  };
  '/agents/export': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      status?: AgentStatus[];
      source?: HostSource[];
      tag?: string[];
      version?: string[];
      protection?: ProtectionState[];
      mode?: ('alert_only' | 'protect' | 'monitor_only')[];
      condition?: AgentCondition[];
      sort_by?: 'hostname' | 'system' | 'version' | 'last_poll' | 'enrolled_at';
      sort_desc?: boolean;
    };
    file: true;
    answer: Blob;
  };
  '/agents/settings': { answer: FleetSettings };
  '/agents/tags': { query?: { scope?: 'organization' | 'managed' }; answer: TagCount[] };
  '/agents/versions': { query?: { scope?: 'organization' | 'managed' }; answer: AgentVersions };
  '/agents/{agent_id}': {
    params: { agent_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: Agent;
  };
  '/alerts': {
    query?: {
      scope?: 'organization' | 'managed';
      dismissed?: 'any' | boolean;
      search?: string;
      process_name?: string;
      hostname?: string;
      agent_id?: string;
      customer_id?: string[];
      program?: string;
      rule_id?: string;
      drill?: boolean;
      severity?: Severity[];
      verdict?: Verdict[];
      assignee?: (('me' | 'others' | 'nobody') | string)[];
      first_seen_start?: string;
      first_seen_end?: string;
      last_seen_start?: string;
      last_seen_end?: string;
      count_start?: number;
      count_end?: number;
      file_count_start?: number;
      file_count_end?: number;
      sort_by?:
        | 'last_seen'
        | 'first_seen'
        | 'severity'
        | 'process_name'
        | 'count'
        | 'file_count'
        | 'hostname'
        | 'organization_name'
        | 'assignee_name'
        | 'dismissed_at';
      sort_desc?: boolean;
      page?: number;
      per_page?: number;
    };
    answer: AlertGroup[];
  };
  '/alerts/assignees': { answer: Assignee[] };
  '/alerts/count': {
    query?: {
      scope?: 'organization' | 'managed';
      dismissed?: 'any' | boolean;
      search?: string;
      process_name?: string;
      hostname?: string;
      agent_id?: string;
      customer_id?: string[];
      program?: string;
      rule_id?: string;
      drill?: boolean;
      severity?: Severity[];
      verdict?: Verdict[];
      assignee?: (('me' | 'others' | 'nobody') | string)[];
      first_seen_start?: string;
      first_seen_end?: string;
      last_seen_start?: string;
      last_seen_end?: string;
      count_start?: number;
      count_end?: number;
      file_count_start?: number;
      file_count_end?: number;
    };
    answer: { total: number };
  };
  '/alerts/export': {
    query?: {
      scope?: 'organization' | 'managed';
      dismissed?: 'any' | boolean;
      search?: string;
      process_name?: string;
      hostname?: string;
      agent_id?: string;
      customer_id?: string[];
      program?: string;
      rule_id?: string;
      drill?: boolean;
      severity?: Severity[];
      verdict?: Verdict[];
      assignee?: (('me' | 'others' | 'nobody') | string)[];
      first_seen_start?: string;
      first_seen_end?: string;
      last_seen_start?: string;
      last_seen_end?: string;
      count_start?: number;
      count_end?: number;
      file_count_start?: number;
      file_count_end?: number;
      sort_by?:
        | 'last_seen'
        | 'first_seen'
        | 'severity'
        | 'process_name'
        | 'count'
        | 'file_count'
        | 'hostname'
        | 'organization_name'
        | 'assignee_name'
        | 'dismissed_at';
      sort_desc?: boolean;
      format?: 'csv' | 'ocsf';
    };
    file: true;
    answer: Blob;
  };
  '/alerts/grouped/count': {
    query?: NonNullable<GetRoutes['/alerts/count']['query']>;
    answer: { total: number };
  };
  '/alerts/grouped/matching': {
    query?: NonNullable<GetRoutes['/alerts/count']['query']>;
    answer: AlertReference[];
  };
  '/alerts/grouped/paginated': {
    query?: NonNullable<GetRoutes['/alerts']['query']>;
    answer: AlertGroup[];
  };
  '/alerts/grouped/{entity_id}': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: AlertGroup;
  };
  '/alerts/grouped/{entity_id}/allow-proposal': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: AllowProposal;
  };
  '/alerts/grouped/{entity_id}/analysis': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: Analysis;
  };
  '/alerts/grouped/{entity_id}/history': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: AlertEvent[];
  };
  '/alerts/outbreaks/count': {
    query?: NonNullable<GetRoutes['/alerts/count']['query']>;
    answer: { total: number };
  };
  '/alerts/outbreaks/paginated': {
    query?: {
      scope?: 'organization' | 'managed';
      dismissed?: 'any' | boolean;
      search?: string;
      process_name?: string;
      hostname?: string;
      agent_id?: string;
      customer_id?: string[];
      program?: string;
      rule_id?: string;
      drill?: boolean;
      severity?: Severity[];
      verdict?: Verdict[];
      assignee?: (('me' | 'others' | 'nobody') | string)[];
      first_seen_start?: string;
      first_seen_end?: string;
      last_seen_start?: string;
      last_seen_end?: string;
      count_start?: number;
      count_end?: number;
      file_count_start?: number;
      file_count_end?: number;
      sort_by?:
        | 'last_seen'
        | 'first_seen'
        | 'severity'
        | 'process_name'
        | 'count'
        | 'file_count'
        | 'host_count'
        | 'customer_count';
      sort_desc?: boolean;
      page?: number;
      per_page?: number;
    };
    answer: Outbreak[];
  };
  '/alerts/paginated': { query?: NonNullable<GetRoutes['/alerts']['query']>; answer: AlertGroup[] };
  '/audit_logs': {
    query?: {
      scope?: 'organization' | 'managed';
      login_attempt?: boolean;
      account_update?: boolean;
      user_role_update?: boolean;
      organization_update?: boolean;
      api_key_update?: boolean;
      agent_update?: boolean;
      agent_command_update?: boolean;
      alert_update?: boolean;
      alert_mode_changed?: boolean;
      alert_notification_change?: boolean;
      process_update?: boolean;
      script_policy_update?: boolean;
      release_update?: boolean;
      log_type?: LogType[];
      user_name?: string;
      ip_address?: string;
      search?: string;
      start?: string;
      end?: string;
      sort_by?: 'at';
      sort_desc?: boolean;
      page?: number;
      per_page?: number;
    };
    answer: AuditEntry[];
  };
  '/audit_logs/count': {
    query?: {
      scope?: 'organization' | 'managed';
      login_attempt?: boolean;
      account_update?: boolean;
      user_role_update?: boolean;
      organization_update?: boolean;
      api_key_update?: boolean;
      agent_update?: boolean;
      agent_command_update?: boolean;
      alert_update?: boolean;
      alert_mode_changed?: boolean;
      alert_notification_change?: boolean;
      process_update?: boolean;
      script_policy_update?: boolean;
      release_update?: boolean;
      log_type?: LogType[];
      user_name?: string;
      ip_address?: string;
      search?: string;
      start?: string;
      end?: string;
    };
    answer: { total: number };
  };
  '/audit_logs/export': {
    query?: {
      scope?: 'organization' | 'managed';
      login_attempt?: boolean;
      account_update?: boolean;
      user_role_update?: boolean;
      organization_update?: boolean;
      api_key_update?: boolean;
      agent_update?: boolean;
      agent_command_update?: boolean;
      alert_update?: boolean;
      alert_mode_changed?: boolean;
      alert_notification_change?: boolean;
      process_update?: boolean;
      script_policy_update?: boolean;
      release_update?: boolean;
      log_type?: LogType[];
      user_name?: string;
      ip_address?: string;
      search?: string;
      start?: string;
      end?: string;
      sort_by?: 'at';
      sort_desc?: boolean;
    };
    file: true;
    answer: Blob;
  };
  '/brand': { query: { organization_id: string }; answer: Brand | null };
  '/clickwrap': { answer: Terms };
  '/collapsed-alerts/count': {
    query?: {
      scope?: 'organization' | 'managed';
      dismissed?: 'any' | boolean;
      search?: string;
      process_name?: string;
      hostname?: string;
      agent_id?: string;
      customer_id?: string[];
      program?: string;
      rule_id?: string;
      drill?: boolean;
      severity?: Severity[];
      verdict?: Verdict[];
      assignee?: (('me' | 'others' | 'nobody') | string)[];
      first_seen_start?: string;
      first_seen_end?: string;
      last_seen_start?: string;
      last_seen_end?: string;
      count_start?: number;
      count_end?: number;
      file_count_start?: number;
      file_count_end?: number;
      group_id?: string;
    };
    answer: { total: number };
  };
  '/collapsed-alerts/paginated': {
    query?: {
      scope?: 'organization' | 'managed';
      dismissed?: 'any' | boolean;
      search?: string;
      process_name?: string;
      hostname?: string;
      agent_id?: string;
      customer_id?: string[];
      program?: string;
      rule_id?: string;
      drill?: boolean;
      severity?: Severity[];
      verdict?: Verdict[];
      assignee?: (('me' | 'others' | 'nobody') | string)[];
      first_seen_start?: string;
      first_seen_end?: string;
      last_seen_start?: string;
      last_seen_end?: string;
      count_start?: number;
      count_end?: number;
      file_count_start?: number;
      file_count_end?: number;
      group_id?: string;
      page?: number;
      per_page?: number;
      sort_by?:
        | 'received_at'
        | 'last_seen'
        | 'first_seen'
        | 'severity'
        | 'hostname'
        | 'process_name'
        | 'file_count';
      sort_desc?: boolean;
    };
    answer: CollapsedAlert[];
  };
  '/command/processes': {
    query?: { scope?: 'organization' | 'managed'; alert_id?: string[] };
    answer: AlertProcess[];
  };
  '/commands': {
    query?: {
      scope?: 'organization' | 'managed';
      agent_id?: string;
      batch_id?: string;
      alert_id?: string;
      command_type?: CommandType[];
      state?: CommandState[];
      page?: number;
      per_page?: number;
      sort_by?: 'created_at';
      sort_desc?: boolean;
    };
    answer: Command[];
  };
  '/commands/count': {
    query?: {
      scope?: 'organization' | 'managed';
      agent_id?: string;
      batch_id?: string;
      alert_id?: string;
      command_type?: CommandType[];
      state?: CommandState[];
    };
    answer: CommandCounts;
  };
  '/commands/{entity_id}': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: Command;
  };
  '/configuration': { answer: { [k: string]: unknown } };
  '/crash_logs': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      agent_id?: string;
      received_at_start?: string;
      received_at_end?: string;
      page?: number;
      per_page?: number;
      sort_by?: 'received_at';
      sort_desc?: boolean;
    };
    answer: CrashLog[];
  };
  '/crash_logs/count': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      agent_id?: string;
      received_at_start?: string;
      received_at_end?: string;
    };
    answer: { total: number };
  };
  '/crash_logs/{agent_id}': {
    params: { agent_id: string };
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      received_at_start?: string;
      received_at_end?: string;
      page?: number;
      per_page?: number;
      sort_by?: 'received_at';
      sort_desc?: boolean;
    };
    answer: CrashLog[];
  };
  '/damage': {
    query?: {
      scope?: 'organization' | 'managed';
      all_variants?: boolean;
      search?: string;
      agent_id?: string;
      alert_id?: string;
      folder?: string;
      kind?: DamageKind[];
      recovery?: RecoveryState[];
      drill?: boolean;
      received_at_start?: string;
      received_at_end?: string;
      page?: number;
      per_page?: number;
      sort_by?: 'received_at' | 'hostname' | 'folder' | 'files';
      sort_desc?: boolean;
    };
    answer: DamagedFolder[];
  };
  '/damage/count': {
    query?: {
      scope?: 'organization' | 'managed';
      all_variants?: boolean;
      search?: string;
      agent_id?: string;
      alert_id?: string;
      folder?: string;
      kind?: DamageKind[];
      recovery?: RecoveryState[];
      drill?: boolean;
      received_at_start?: string;
      received_at_end?: string;
    };
    answer: DamageTotals;
  };
  '/damage/export': {
    query?: {
      scope?: 'organization' | 'managed';
      all_variants?: boolean;
      search?: string;
      agent_id?: string;
      alert_id?: string;
      folder?: string;
      kind?: DamageKind[];
      recovery?: RecoveryState[];
      drill?: boolean;
      received_at_start?: string;
      received_at_end?: string;
      format?: 'csv' | 'paths';
    };
    file: true;
    answer: Blob;
  };
  '/damage/files': {
    query?: {
      scope?: 'organization' | 'managed';
      all_variants?: boolean;
      search?: string;
      agent_id?: string;
      alert_id?: string;
      folder?: string;
      kind?: DamageKind[];
      recovery?: RecoveryState[];
      drill?: boolean;
      received_at_start?: string;
      received_at_end?: string;
      page?: number;
      per_page?: number;
    };
    answer: DamagedFile[];
  };
  '/damage/gaps': { query?: NonNullable<GetRoutes['/damage/count']['query']>; answer: DamageGap[] };
  '/damage/recovery': {
    query?: NonNullable<GetRoutes['/damage/count']['query']>;
    answer: DamageRecovery;
  };
  '/downloads': { answer: AgentRelease };
  '/events': {
    query?: { scope?: 'organization' | 'managed'; after?: string; per_page?: number };
    answer: FeedEvent[];
  };
  '/exec_script': {
    query?: { search?: string; page?: number; per_page?: number };
    answer: ExecScript[];
  };
  '/exec_script/count': { query?: { search?: string }; answer: { total: number } };
  '/exec_script/sightings': { answer: InterpreterUsage[] };
  '/hostgroup': {
    query?: { search?: string; page?: number; per_page?: number };
    answer: HostGroup[];
  };
  '/hostgroup/count': { query?: { search?: string }; answer: { total: number } };
  '/incidents': {
    query?: {
      scope?: 'organization' | 'managed';
      state?: IncidentState[];
      severity?: Severity[];
      search?: string;
      customer_id?: string[];
      agent_id?: string;
      alert_id?: string;
      owner?: (('me' | 'others' | 'nobody') | string)[];
      opened_at_start?: string;
      opened_at_end?: string;
      page?: number;
      per_page?: number;
      sort_by?:
        'urgency' | 'severity' | 'organization_name' | 'host_count' | 'opened_at' | 'last_event_at';
      sort_desc?: boolean;
    };
    answer: Incident[];
  };
  '/incidents/banner': { query?: { scope?: 'organization' | 'managed' }; answer: Banner };
  '/incidents/count': {
    query?: {
      scope?: 'organization' | 'managed';
      state?: IncidentState[];
      severity?: Severity[];
      search?: string;
      customer_id?: string[];
      agent_id?: string;
      alert_id?: string;
      owner?: (('me' | 'others' | 'nobody') | string)[];
      opened_at_start?: string;
      opened_at_end?: string;
    };
    answer: IncidentCounts;
  };
  '/incidents/owners': { answer: Assignee[] };
  '/incidents/targets': { answer: TargetsInForce };
  '/incidents/{entity_id}': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: IncidentDetails;
  };
  '/incidents/{entity_id}/damage': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: IncidentDamage;
  };
  '/incidents/{entity_id}/elsewhere': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: IncidentElsewhere[];
  };
  '/incidents/{entity_id}/evidence': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    file: true;
    answer: Blob;
  };
  '/incidents/{entity_id}/hosts/{agent_id}': {
    params: { entity_id: string; agent_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: IncidentHostDetails;
  };
  '/incidents/{entity_id}/indicators': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: Indicator[];
  };
  '/incidents/{entity_id}/indicators/export': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    file: true;
    answer: Blob;
  };
  '/incidents/{entity_id}/report': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: IncidentReport;
  };
  '/ingest/sources': { query?: { scope?: 'organization' | 'managed' }; answer: SourceActivity[] };
  '/live/channel': { answer: { channel: string } };
  '/log_alerts': {
    query?: { start?: string; end?: string; variant?: 'ransomware' | 'wiper'; time_zone?: string };
    answer: AlertHistory;
  };
  '/organization/all': { answer: Organization[] };
  '/organization/analysis-preferences': { answer: AnalysisPreferences };
  '/organization/brand': { query?: { organization_id?: string }; answer: StoredBrand };
  '/organization/deleted': { answer: DeletedOrganization[] };
  '/organization/feed-destinations': { answer: FeedDestination[] };
  '/organization/identity_provider': {
    query?: { organization_id?: string };
    answer: IdentityProvider | null;
  };
  '/organization/identity_provider/redirect_uris': {
    query?: { organization_id?: string };
    answer: string[];
  };
  '/organization/logo': { query?: { organization_id?: string }; answer: OrganizationLogo };
  '/organization/notification-deliveries': {
    query?: { channel_id?: string; status?: DeliveryStatus[]; page?: number; per_page?: number };
    answer: Delivery[];
  };
  '/organization/notification-deliveries/count': {
    query?: { channel_id?: string; status?: DeliveryStatus[] };
    answer: { total: number };
  };
  '/organization/notification-preferences': { answer: NotificationChannel[] };
  '/organization/sign_in_policy': { answer: { require_mfa: boolean } };
  '/organization/{id}/access_export': { params: { id: string }; file: true; answer: Blob };
  '/organization/{id}/api_keys': { params: { id: string }; answer: ApiKey[] };
  '/organization/{id}/provider_footprint': {
    params: { id: string };
    answer: { items: FootprintItem[] };
  };
  '/organization/{id}/user': { params: { id: string }; answer: Member[] };
  '/organization/{id}/user/{user_id}/footprint': {
    params: { id: string; user_id: string };
    answer: Footprint;
  };
  '/overview': {
    query?: { variant?: 'ransomware' | 'wiper'; time_zone?: string };
    answer: OrganizationOverview[];
  };
  '/performance-metrics': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      is_alert?: boolean;
      page?: number;
      per_page?: number;
      sort_by?:
        | 'hostname'
        | 'at'
        | 'agent_cpu'
        | 'agent_memory'
        | 'host_cpu'
        | 'host_memory'
        | 'event_rate';
      sort_desc?: boolean;
    };
    answer: LatestMetric[];
  };
  '/performance-metrics/count': {
    query?: { scope?: 'organization' | 'managed'; search?: string; is_alert?: boolean };
    answer: { total: number };
  };
  '/performance-metrics/{agent_id}': {
    params: { agent_id: string };
    query?: {
      scope?: 'organization' | 'managed';
      start?: string;
      end?: string;
      minutes?: number;
      points?: number;
      is_alert?: boolean;
    };
    answer: Metric[];
  };
  '/platform/staff': { answer: StaffMember[] };
  '/process-list': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      expired?: boolean;
      entity_id?: string;
      page?: number;
      per_page?: number;
      sort_by?: 'created_at' | 'name' | 'hit_count' | 'expires_at';
      sort_desc?: boolean;
    };
    answer: AllowedProcess[];
  };
  '/process-list/count': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      expired?: boolean;
      entity_id?: string;
    };
    answer: { total: number };
  };
  '/process-list/for-customers': {
    query?: NonNullable<GetRoutes['/process-list']['query']>;
    answer: AllowedProcess[];
  };
  '/process-list/for-customers/count': {
    query?: NonNullable<GetRoutes['/process-list/count']['query']>;
    answer: { total: number };
  };
  '/process-list/hidden': {
    query?: NonNullable<GetRoutes['/process-list']['query']>;
    answer: AllowedProcess[];
  };
  '/process-list/hidden/count': {
    query?: NonNullable<GetRoutes['/process-list/count']['query']>;
    answer: { total: number };
  };
  '/protection': { answer: OrganizationProtection[] };
  '/redoubt/agents': { query?: NonNullable<GetRoutes['/agents']['query']>; answer: Agent[] };
  '/redoubt/agents/count': {
    query?: NonNullable<GetRoutes['/agents/count']['query']>;
    answer: { total: number };
  };
  '/redoubt/alerts': { query?: NonNullable<GetRoutes['/alerts']['query']>; answer: AlertGroup[] };
  '/redoubt/alerts/count': {
    query?: NonNullable<GetRoutes['/alerts/count']['query']>;
    answer: { total: number };
  };
  '/remotes': { answer: Release[] };
  '/remotes/failures': { query: PromoteBody; answer: RemoteFailure[] };
  '/remotes/staged': { answer: StagedRelease[] };
  '/reports/monthly': { query?: { time_zone?: string; month?: string }; answer: MonthlyReport };
  '/reports/monthly/mailing': { query: { month: string }; answer: ReportMailing | null };
  '/restores': {
    query?: {
      scope?: 'organization' | 'managed';
      page?: number;
      per_page?: number;
      agent_id?: string;
      restore_id?: string;
      alert_id?: string;
    };
    answer: Restore[];
  };
  '/restores/{agent_id}/{restore_id}/files': {
    params: RestoreKey;
    query?: {
      scope?: 'organization' | 'managed';
      page?: number;
      per_page?: number;
      outcome?: RestoreOutcome[];
    };
    answer: RestoreResult[];
  };
  '/rollouts': {
    query?: {
      scope?: 'organization' | 'managed';
      state?: RolloutState[];
      page?: number;
      per_page?: number;
    };
    answer: AgentRollout[];
  };
  '/rollouts/count': {
    query?: { scope?: 'organization' | 'managed'; state?: RolloutState[] };
    answer: { total: number };
  };
  '/rollouts/hosts': {
    query?: {
      scope?: 'organization' | 'managed';
      rollout_id?: string;
      search?: string;
      state?: RolloutHostState[];
      stage?: number[];
      page?: number;
      per_page?: number;
    };
    answer: RolloutHost[];
  };
  '/rollouts/hosts/count': {
    query?: {
      scope?: 'organization' | 'managed';
      rollout_id?: string;
      search?: string;
      state?: RolloutHostState[];
      stage?: number[];
    };
    answer: { total: number };
  };
  '/rollouts/{entity_id}': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: AgentRollout;
  };
  '/runtimes': { answer: Runtime[] };
  '/saved_views': { query: { screen: string }; answer: SavedView[] };
  '/script_policy': {
    query?: { search?: string; page?: number; per_page?: number };
    answer: ScriptPolicy[];
  };
  '/script_policy/count': { query?: { search?: string }; answer: { total: number } };
  '/sessions': { answer: ActiveSession[] };
  '/settings': {
    query?: { layer?: 'provider' | 'organization'; hostgroup_id?: string; agent_id?: string };
    answer: EffectiveSettings;
  };
  '/settings/rollout': { answer: Rollout };
  '/settings/withheld': {
    query?: {
      variant?: 'ransomware' | 'wiper';
      layer?: 'provider' | 'organization';
      hostgroup_id?: string;
      agent_id?: string;
    };
    answer: Withheld;
  };
  '/social': { answer: LoginMethods };
  '/social/{provider}/authorization': {
    params: { provider: SocialProvider };
    answer: Authorization;
  };
  '/suspicious_process': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      agent_id?: string;
      received_at_start?: string;
      received_at_end?: string;
      severity?: Severity[];
      page?: number;
      per_page?: number;
      sort_by?: 'received_at';
      sort_desc?: boolean;
    };
    answer: SuspiciousProcess[];
  };
  '/suspicious_process/count': {
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      agent_id?: string;
      received_at_start?: string;
      received_at_end?: string;
      severity?: Severity[];
    };
    answer: { total: number };
  };
  '/suspicious_process/{agent_id}': {
    params: { agent_id: string };
    query?: {
      scope?: 'organization' | 'managed';
      search?: string;
      received_at_start?: string;
      received_at_end?: string;
      severity?: Severity[];
      page?: number;
      per_page?: number;
      sort_by?: 'received_at';
      sort_desc?: boolean;
    };
    answer: SuspiciousProcess[];
  };
  '/user': { answer: User };
  '/user/organizations': { answer: OrganizationSummary[] };
  '/wiper/agents': GetRoutes['/agents'];
  '/wiper/agents/count': GetRoutes['/agents/count'];
  '/wiper/agents/export': GetRoutes['/agents/export'];
  '/wiper/agents/settings': GetRoutes['/agents/settings'];
  '/wiper/agents/tags': GetRoutes['/agents/tags'];
  '/wiper/agents/versions': GetRoutes['/agents/versions'];
  '/wiper/agents/{agent_id}': GetRoutes['/agents/{agent_id}'];
  '/wiper/alerts': GetRoutes['/alerts'];
  '/wiper/alerts/assignees': GetRoutes['/alerts/assignees'];
  '/wiper/alerts/count': GetRoutes['/alerts/count'];
  '/wiper/alerts/export': GetRoutes['/alerts/export'];
  '/wiper/alerts/grouped/count': GetRoutes['/alerts/grouped/count'];
  '/wiper/alerts/grouped/matching': GetRoutes['/alerts/grouped/matching'];
  '/wiper/alerts/grouped/paginated': GetRoutes['/alerts/grouped/paginated'];
  '/wiper/alerts/grouped/{entity_id}': GetRoutes['/alerts/grouped/{entity_id}'];
  '/wiper/alerts/grouped/{entity_id}/allow-proposal': GetRoutes['/alerts/grouped/{entity_id}/allow-proposal'];
  '/wiper/alerts/grouped/{entity_id}/analysis': GetRoutes['/alerts/grouped/{entity_id}/analysis'];
  '/wiper/alerts/grouped/{entity_id}/history': GetRoutes['/alerts/grouped/{entity_id}/history'];
  '/wiper/alerts/outbreaks/count': GetRoutes['/alerts/outbreaks/count'];
  '/wiper/alerts/outbreaks/paginated': GetRoutes['/alerts/outbreaks/paginated'];
  '/wiper/alerts/paginated': GetRoutes['/alerts/paginated'];
  '/wiper/collapsed-alerts/count': GetRoutes['/collapsed-alerts/count'];
  '/wiper/collapsed-alerts/paginated': GetRoutes['/collapsed-alerts/paginated'];
  '/wiper/command/processes': GetRoutes['/command/processes'];
  '/wiper/commands': GetRoutes['/commands'];
  '/wiper/commands/count': GetRoutes['/commands/count'];
  '/wiper/commands/{entity_id}': GetRoutes['/commands/{entity_id}'];
  '/wiper/crash_logs': GetRoutes['/crash_logs'];
  '/wiper/crash_logs/count': GetRoutes['/crash_logs/count'];
  '/wiper/crash_logs/{agent_id}': GetRoutes['/crash_logs/{agent_id}'];
  '/wiper/damage': GetRoutes['/damage'];
  '/wiper/damage/count': GetRoutes['/damage/count'];
  '/wiper/damage/export': GetRoutes['/damage/export'];
  '/wiper/damage/files': GetRoutes['/damage/files'];
  '/wiper/damage/gaps': GetRoutes['/damage/gaps'];
  '/wiper/damage/recovery': GetRoutes['/damage/recovery'];
  '/wiper/performance-metrics': GetRoutes['/performance-metrics'];
  '/wiper/performance-metrics/count': GetRoutes['/performance-metrics/count'];
  '/wiper/performance-metrics/{agent_id}': GetRoutes['/performance-metrics/{agent_id}'];
  '/wiper/process-list': GetRoutes['/process-list'];
  '/wiper/process-list/count': GetRoutes['/process-list/count'];
  '/wiper/process-list/for-customers': GetRoutes['/process-list/for-customers'];
  '/wiper/process-list/for-customers/count': GetRoutes['/process-list/for-customers/count'];
  '/wiper/process-list/hidden': GetRoutes['/process-list/hidden'];
  '/wiper/process-list/hidden/count': GetRoutes['/process-list/hidden/count'];
  '/wiper/restores': GetRoutes['/restores'];
  '/wiper/restores/{agent_id}/{restore_id}/files': GetRoutes['/restores/{agent_id}/{restore_id}/files'];
  '/wiper/suspicious_process': GetRoutes['/suspicious_process'];
  '/wiper/suspicious_process/count': GetRoutes['/suspicious_process/count'];
  '/wiper/suspicious_process/{agent_id}': GetRoutes['/suspicious_process/{agent_id}'];
}

export interface PostRoutes {
  '/alerts/assign': {
    query?: { scope?: 'organization' | 'managed' };
    body: { entity_ids: string[]; user_id: string | null };
    answer: { entity_ids: string[] };
  };
  '/alerts/dismiss': {
    query?: { scope?: 'organization' | 'managed' };
    body: DismissBody;
    answer: AlertGroup;
  };
  '/alerts/dismiss-multiple': {
    query?: { scope?: 'organization' | 'managed' };
    body: DismissMultipleBody;
    answer: { entity_ids: string[] };
  };
  '/alerts/note': {
    query?: { scope?: 'organization' | 'managed' };
    body: { entity_ids: string[]; note: string };
    answer: { entity_ids: string[] };
  };
  '/alerts/reopen': {
    query?: { scope?: 'organization' | 'managed' };
    body: { entity_id: string };
    answer: AlertGroup;
  };
  '/alerts/reopen-multiple': {
    query?: { scope?: 'organization' | 'managed' };
    body: { entity_ids: string[] };
    answer: { entity_ids: string[] };
  };
  '/alerts/run-ai-analysis': {
    query?: { scope?: 'organization' | 'managed' };
    body: { entity_id: string };
    answer: Analysis;
  };
  '/auth/get-sso-info': { body: { email: string }; answer: { providers: SsoProvider[] } };
  '/command/organization': { body: OrganizationCommandBody; answer: CommandBatch };
  '/command/processes': {
    query?: { scope?: 'organization' | 'managed' };
    body: ProcessCommandsBody;
    answer: Command[];
  };
  '/command/{agent_id}': {
    params: { agent_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body: CommandBody;
    answer: Command;
  };
  '/commands/cancel': {
    query?: { scope?: 'organization' | 'managed' };
    body?: CancelBody;
    answer: { total: number };
  };
  '/configuration/apply': {
    body: {
      configuration: { [k: string]: unknown };
      secrets?: { [k: string]: string };
      prune?: boolean;
      prune_customers?: boolean;
      plan_id: string;
    };
    answer: { changes: number };
  };
  '/configuration/plan': { body: PlanBody; answer: ConfigurationPlan };
  '/exec_script': {
    body: { name?: string; data: string | { [k: string]: unknown } };
    answer: ExecScript;
  };
  '/hostgroup': {
    body: {
      kind?: 'list' | 'rule';
      agent_ids?: string[];
      hostnames?: string[];
      systems?: string[];
      tags?: string[];
      shared?: boolean;
      name: string;
      priority?: number;
    };
    answer: HostGroup;
  };
  '/hostgroup/preview': {
    body?: {
      kind?: 'list' | 'rule';
      agent_ids?: string[];
      hostnames?: string[];
      systems?: string[];
      tags?: string[];
      shared?: boolean;
    };
    answer: GroupPreview;
  };
  '/incidents/{entity_id}/acknowledge': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: Incident;
  };
  '/incidents/{entity_id}/checklist': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body: { agent_ids: string[]; step: ChecklistStep; done: boolean };
    answer: Incident;
  };
  '/incidents/{entity_id}/close': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body: { verdict: Verdict; note?: string; seen_counts?: { [k: string]: number } };
    answer: ClosedIncident;
  };
  '/incidents/{entity_id}/contain': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body?: { agent_ids?: string[]; isolate?: { minutes?: number } };
    answer: SentCommands;
  };
  '/incidents/{entity_id}/merge': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body: { incident_ids: string[] };
    answer: Incident;
  };
  '/incidents/{entity_id}/notes': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body: { note: string };
    answer: Incident;
  };
  '/incidents/{entity_id}/reopen': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body?: { alert_ids?: string[] };
    answer: Incident;
  };
  '/incidents/{entity_id}/restore': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body?: { agent_ids?: string[] };
    answer: SentCommands;
  };
  '/incidents/{entity_id}/split': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body?: { agent_ids?: string[]; alert_ids?: string[] };
    answer: Incident;
  };
  '/ingest/falco': { answer: IngestAnswer };
  '/ingest/sysmon': { answer: IngestAnswer };
  '/ingest/wazuh': { answer: IngestAnswer };
  '/invitation/accept': {
    body: {
      token: string;
      uidb: string;
      password?: string;
      first_name?: string;
      last_name?: string;
    };
    answer: LoginAnswer;
  };
  '/invitation/preview': { body: LinkParameters; answer: Invitation };
  '/link/check': {
    body: {
      token: string;
      uidb: string;
      kind: 'confirm' | 'reset' | 'session_login' | 'session_reset';
    };
    answer: CheckedLink;
  };
  '/live/auth': { body: { socket_id: string; channel_name: string }; answer: { auth: string } };
  '/login': {
    body:
      { email: string; password: string } | { credentials: { email: string; password: string } };
    answer: LoginAnswer;
  };
  '/login_mfa': { body: { mfa_token: string; otp: string }; answer: LoginAnswer };
  '/logout': { answer: null };
  '/oauth/link': {
    body: {
      code: string;
      redirect_uri: string;
      code_verifier: string;
      iss?: string;
      nonce?: string;
      identity_provider_id: string;
    };
    answer: LoginMethod;
  };
  '/oauth/login': {
    body: {
      code: string;
      redirect_uri: string;
      code_verifier: string;
      iss?: string;
      nonce?: string;
      identity_provider_id: string;
      invitation?: LinkParameters;
    };
    answer: LoginAnswer;
  };
  '/oauth/test': { body: PostRoutes['/oauth/link']['body']; answer: SsoTestResult };
  '/organization': { body: CreateOrganizationBody; answer: Organization };
  '/organization/feed-destinations/test': {
    body: { entity_id: string };
    answer: FeedDestinationTest;
  };
  '/organization/identity_provider': {
    query?: { organization_id?: string };
    body: SaveIdentityProviderBody;
    answer: IdentityProvider;
  };
  '/organization/logo': {
    body: { organization_id?: string; file: string; revision?: number };
    answer: OrganizationLogo;
  };
  '/organization/notification-preferences/preview': {
    body: {
      template: string;
      sample?:
        | 'alert'
        | 'digest'
        | 'test'
        | 'incident.opened'
        | 'incident.spreading'
        | 'incident.acknowledged'
        | 'incident.contained'
        | 'incident.closed'
        | 'incident.target_missed'
        | 'incident.reopened'
        | 'incident.raised'
        | 'incident.uncontained'
        | 'incident.merged'
        | 'incident.escalated';
    };
    answer: TemplatePreview;
  };
  '/organization/notification-preferences/test': { body: { entity_id: string }; answer: Delivery };
  '/organization/{id}/api_keys': { params: { id: string }; body?: SaveApiKeyBody; answer: ApiKey };
  '/organization/{id}/restore': { params: { id: string }; answer: Organization };
  '/organization/{id}/user': { params: { id: string }; body: InviteBody; answer: Member };
  '/organization/{id}/user/import': {
    params: { id: string };
    body: { text: string; role?: 'admin' | 'analyst' | 'viewer'; customers?: string[] | null };
    answer: ImportResult;
  };
  '/organization/{id}/user/import/preview': {
    params: { id: string };
    body: PostRoutes['/organization/{id}/user/import']['body'];
    answer: ImportPreview;
  };
  '/organization/{id}/user/resend': {
    params: { id: string };
    body: { user_id: string };
    answer: Member;
  };
  '/organization/{id}/user/reset_mfa': {
    params: { id: string };
    body: { user_id: string };
    answer: null;
  };
  '/process-list/preview': { body?: AllowBody; answer: AllowPreview };
  '/qrcode': {
    body?: { password?: string; login_type?: string | { [k: string]: unknown } };
    answer: QrCode;
  };
  '/reauthenticate': { body: { password: string }; answer: null };
  '/recovery_codes': { body: { otp: string }; answer: { codes: string[] } };
  '/remotes': {
    body: {
      description: RemoteDescription;
      files: { path: string; content: string }[];
      organizations?: string[];
    };
    answer: ReleaseChange;
  };
  '/remotes/failures': { body: RemoteFailureBody; answer: null };
  '/remotes/promote': { body: PromoteBody; answer: ReleaseChange };
  '/remotes/rollback': { body: RollbackBody; answer: ReleaseChange };
  '/remotes/stage': { body: StageBody; answer: ReleaseChange };
  '/replace_mfa': { body: { otp: string }; answer: { codes: string[] } };
  '/replace_mfa/qrcode': { body?: { password?: string; code?: string }; answer: QrCode };
  '/reports/monthly/mailing': { body: { month: string }; answer: ReportMailing };
  '/resend_confirmation': { body: { email: string }; answer: null };
  '/reset_password': { body: { email: string; captcha_token?: string }; answer: null };
  '/reset_password/{token}/{uidb}': {
    params: LinkParameters;
    body: { password: string };
    answer: null;
  };
  '/rollouts': {
    query?: { scope?: 'organization' | 'managed' };
    body?: {
      organization_ids?: string[];
      agent_ids?: string[];
      tag?: string;
      stages?: number[];
      order?: 'spread' | 'by_customer';
      version?: string;
      wait_minutes?: number;
      allowed_failures?: number;
      at_once?: number;
      offline_hours?: number;
    };
    answer: AgentRollout;
  };
  '/rollouts/preview': {
    query?: { scope?: 'organization' | 'managed' };
    body?: {
      organization_ids?: string[];
      agent_ids?: string[];
      tag?: string;
      stages?: number[];
      order?: 'spread' | 'by_customer';
      show?: 'included' | 'left_out';
      page?: number;
      per_page?: number;
    };
    answer: RolloutPreview;
  };
  '/rollouts/{entity_id}/cancel': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: AgentRollout;
  };
  '/rollouts/{entity_id}/pause': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    answer: AgentRollout;
  };
  '/rollouts/{entity_id}/resume': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body?: { failed?: 'retry' | 'leave' };
    answer: AgentRollout;
  };
  '/runtimes': { body: AddRuntimeBody; answer: RuntimeChange };
  '/runtimes/parts': {
    body: { upload_id: string; number: number; content: string };
    answer: { upload_id: string; number: number };
  };
  '/saved_views': { body: SavedViewBody; answer: SavedView };
  '/script_policy': {
    body: {
      name: string;
      action: ScriptAction;
      enabled?: boolean;
      hostgroup_id?: string | null;
      exec_script_id?: string | null;
      script_pattern?: string | null;
      priority?: number;
      shared?: boolean;
    };
    answer: ScriptPolicy;
  };
  '/script_policy/preview': {
    body?: {
      name?: string;
      action?: ScriptAction;
      enabled?: boolean;
      hostgroup_id?: string | null;
      exec_script_id?: string | null;
      script_pattern?: string | null;
      priority?: number;
      shared?: boolean;
      entity_id?: string;
      revision?: number;
    };
    answer: ScriptPolicyPreview;
  };
  '/script_policy/test': {
    body: {
      name?: string;
      path?: string;
      original_name?: string;
      sha256?: string;
      signer?: string;
      imported_dlls?: string[];
      command_line: string;
      working_folder?: string;
      user?: string;
      agent_id: string;
    };
    answer: ScriptPolicyTest;
  };
  '/session/end': { body: { logout_token: string }; answer: null };
  '/session/link': { body: { email: string; captcha_token?: string }; answer: null };
  '/session/login/{token}/{uidb}': {
    params: LinkParameters;
    body?: { password?: string };
    answer: LoginAnswer;
  };
  '/session/renew': { answer: { access_token_expiry: number } };
  '/session/reset_password/{token}/{uidb}': {
    params: LinkParameters;
    body: { password: string };
    answer: LoginAnswer;
  };
  '/settings/preview': { body?: PlannedChange; answer: LeavingAlertOnly[] };
  '/setup': { body: SetupBody; answer: LoginAnswer };
  '/setup_mfa': { body: { mfa_enabled: boolean; otp: string; password?: string }; answer: User };
  '/signup': {
    body: {
      email: string;
      password: string;
      first_name: string;
      last_name?: string;
      organization_name?: string;
      captcha_token?: string;
    };
    answer: null;
  };
  '/social/{provider}': {
    params: { provider: SocialProvider };
    body: {
      code: string;
      redirect_uri: string;
      code_verifier: string;
      iss?: string;
      nonce?: string;
      mfa_token?: string;
    };
    answer: LoginAnswer;
  };
  '/social/{provider}/link': {
    params: { provider: SocialProvider };
    body: Grant;
    answer: LoginMethod;
  };
  '/verify/{token}/{uidb}': { params: LinkParameters; answer: LoginAnswer };
  '/verify_otp': { body: { otp: string }; answer: { codes: string[] } };
  '/verify_recovery_code': { body: { mfa_token: string; code: string }; answer: LoginAnswer };
  '/wiper/alerts/assign': PostRoutes['/alerts/assign'];
  '/wiper/alerts/dismiss': PostRoutes['/alerts/dismiss'];
  '/wiper/alerts/dismiss-multiple': PostRoutes['/alerts/dismiss-multiple'];
  '/wiper/alerts/note': PostRoutes['/alerts/note'];
  '/wiper/alerts/reopen': PostRoutes['/alerts/reopen'];
  '/wiper/alerts/reopen-multiple': PostRoutes['/alerts/reopen-multiple'];
  '/wiper/alerts/run-ai-analysis': PostRoutes['/alerts/run-ai-analysis'];
  '/wiper/command/organization': PostRoutes['/command/organization'];
  '/wiper/command/processes': PostRoutes['/command/processes'];
  '/wiper/command/{agent_id}': PostRoutes['/command/{agent_id}'];
  '/wiper/commands/cancel': PostRoutes['/commands/cancel'];
  '/wiper/process-list/preview': PostRoutes['/process-list/preview'];
}

export interface PutRoutes {
  '/agents': {
    query?: { scope?: 'organization' | 'managed' };
    body?: UpdateAgentsBody;
    answer: { total: number };
  };
  '/clickwrap/accept': { answer: User };
  '/exec_script': {
    body: {
      name?: string;
      data?: string | { [k: string]: unknown };
      entity_id: string;
      revision?: number;
    };
    answer: ExecScript;
  };
  '/hostgroup': {
    body: {
      kind?: 'list' | 'rule';
      agent_ids?: string[];
      hostnames?: string[];
      systems?: string[];
      tags?: string[];
      shared?: boolean;
      name?: string;
      priority?: number;
      entity_id: string;
      revision?: number;
    };
    answer: HostGroup;
  };
  '/incidents/targets': {
    body: { targets: ResponseTargets; revision?: number };
    answer: TargetsInForce;
  };
  '/incidents/{entity_id}': {
    params: { entity_id: string };
    query?: { scope?: 'organization' | 'managed' };
    body?: {
      owner_id?: string | null;
      summary?: string;
      ticket_url?: string | null;
      revision?: number;
    };
    answer: Incident;
  };
  '/organization': { body?: UpdateOrganizationBody; answer: Organization };
  '/organization/analysis-preferences': {
    body: { use_model: boolean };
    answer: AnalysisPreferences;
  };
  '/organization/brand': {
    body?: {
      product_name?: string;
      accent_color?: string;
      icon?: string;
      support_url?: string;
      documentation_url?: string;
      mail_sender_name?: string;
      hostname?: string;
      organization_id?: string;
      revision?: number;
    };
    answer: StoredBrand;
  };
  '/organization/feed-destinations': { body?: FeedDestinationBody; answer: FeedDestination };
  '/organization/notification-preferences': { body?: ChannelBody; answer: NotificationChannel };
  '/organization/sign_in_policy': {
    body: { require_mfa: boolean };
    answer: { require_mfa: boolean };
  };
  '/organization/{id}/user': {
    params: { id: string };
    body: { user_id: string; role?: Role; customers?: string[] | null; revision?: number };
    answer: Member;
  };
  '/overview/snooze': {
    body: { organization_id: string; key: string; until: string; note?: string };
    answer: Snooze;
  };
  '/platform/employee': { body: EmployeeBody; answer: null };
  '/process-list/allow': { body?: AllowBody; answer: SavedAllowance };
  '/script_policy': {
    body: {
      name?: string;
      action?: ScriptAction;
      enabled?: boolean;
      hostgroup_id?: string | null;
      exec_script_id?: string | null;
      script_pattern?: string | null;
      priority?: number;
      shared?: boolean;
      entity_id: string;
      revision?: number;
    };
    answer: ScriptPolicy;
  };
  '/settings': { body?: SettingsBody; answer: EffectiveSettings };
  '/update_password': { body: { current_password: string; new_password: string }; answer: null };
  '/user': { body?: { first_name?: string; last_name?: string }; answer: User };
  '/user/profile_image': { body: { file: string }; answer: User };
  '/wiper/agents': PutRoutes['/agents'];
  '/wiper/process-list/allow': PutRoutes['/process-list/allow'];
}

export interface DeleteRoutes {
  '/exec_script': { body: { entity_id: string }; answer: null };
  '/hostgroup': { body: { entity_id: string }; answer: null };
  '/organization/feed-destinations': { body: { entity_id: string }; answer: null };
  '/organization/identity_provider': {
    query?: { organization_id?: string };
    body?: { organization_id?: string };
    answer: null;
  };
  '/organization/logo': {
    query?: { organization_id?: string; revision?: number };
    answer: OrganizationLogo;
  };
  '/organization/notification-preferences': { body: { entity_id: string }; answer: null };
  '/organization/{id}': { params: { id: string }; answer: null };
  '/organization/{id}/api_keys': {
    params: { id: string };
    body: { entity_id: string; revoke_footprint?: boolean };
    answer: null;
  };
  '/organization/{id}/user': {
    params: { id: string };
    body: {
      user_id: string;
      revoke_footprint?: boolean;
      footprint_choices?: { [k: string]: 'revoke' | 'keep' };
    };
    answer: null;
  };
  '/overview/snooze': { body: { organization_id: string; key: string }; answer: null };
  '/process-list': { body: { entity_id: string }; answer: null };
  '/runtimes/{entity_id}': { params: { entity_id: string }; answer: Runtime };
  '/saved_views': { body: { entity_id: string }; answer: null };
  '/script_policy': { body: { entity_id: string }; answer: null };
  '/sessions/{entity_id}': { params: { entity_id: string }; answer: null };
  '/social/{entity_id}': { params: { entity_id: string }; answer: null };
  '/user/profile_image': { answer: User };
  '/wiper/process-list': DeleteRoutes['/process-list'];
}
