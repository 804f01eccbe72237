import type { Queries } from '../database/database';
import { chunksOf } from '../database/queries';
import { json } from '../database/text';
import { onlyTheChange } from './change';

export interface Actor {
  kind: 'user' | 'key' | 'anonymous' | 'system';
  id: string | null;
  /** As it was at the time. */
  name: string;
  address: string | null;
}

/** Each action, with the type by which the trail is filtered. Both are stored, so neither may change. */
const LOG_TYPES = {
  'login.succeeded': 'login_attempt',
  'login.failed': 'login_attempt',
  'login.ended': 'login_attempt',
  'login.confirmed': 'login_attempt',
  'account.created': 'account_update',
  'account.terms_accepted': 'account_update',
  'account.name_changed': 'account_update',
  'account.mfa_replaced': 'account_update',
  'account.picture_changed': 'account_update',
  'account.picture_removed': 'account_update',
  'account.password_changed': 'account_update',
  'account.mfa_enrolment_started': 'account_update',
  'account.recovery_codes_made': 'account_update',
  'account.mfa_enabled': 'account_update',
  'account.mfa_disabled': 'account_update',
  'account.mfa_reset': 'account_update',
  'account.password_reset': 'account_update',
  'account.password_link_made': 'account_update',
  'account.address_verified': 'account_update',
  'account.identity_linked': 'account_update',
  'account.identity_unlinked': 'account_update',
  'account.session_revoked': 'account_update',
  'membership.added': 'user_role_update',
  'membership.changed': 'user_role_update',
  'membership.removed': 'user_role_update',
  'invitation.sent': 'user_role_update',
  'invitation.resent': 'user_role_update',
  'invitation.changed': 'user_role_update',
  'invitation.withdrawn': 'user_role_update',
  'identity_provider.saved': 'organization_update',
  'identity_provider.tested': 'organization_update',
  'identity_provider.removed': 'organization_update',
  'identity_provider.requirement_lifted': 'organization_update',
  'organization.sign_in_policy_changed': 'organization_update',
  'organization.created': 'organization_update',
  'organization.updated': 'organization_update',
  'organization.deleted': 'organization_update',
  'organization.restored': 'organization_update',
  'organization.erased': 'organization_update',
  'organization.brand_changed': 'organization_update',
  'organization.logo_changed': 'organization_update',
  'organization.access_exported': 'organization_update',
  'account.employee_granted': 'user_role_update',
  'account.employee_revoked': 'user_role_update',
  'api_key.created': 'api_key_update',
  'api_key.updated': 'api_key_update',
  'api_key.deleted': 'api_key_update',
  'agent.enrolled': 'agent_update',
  'agent.updated': 'agent_update',
  'agent.revoked': 'agent_update',
  'agent.removed': 'agent_update',
  'agent.counters_reset': 'agent_update',
  'agent.mode_changed': 'alert_mode_changed',
  'organization.mode_changed': 'alert_mode_changed',
  'organization.agent_setting_changed': 'organization_update',
  'provider.mode_changed': 'alert_mode_changed',
  'provider.defaults_changed': 'organization_update',
  'host_group.mode_changed': 'alert_mode_changed',
  'host_group.setting_changed': 'script_policy_update',
  'host_group.added': 'script_policy_update',
  'host_group.changed': 'script_policy_update',
  'host_group.removed': 'script_policy_update',
  'script_policy.added': 'script_policy_update',
  'script_policy.changed': 'script_policy_update',
  'script_policy.removed': 'script_policy_update',
  'interpreter.added': 'script_policy_update',
  'interpreter.changed': 'script_policy_update',
  'interpreter.removed': 'script_policy_update',
  'command.sent': 'agent_command_update',
  'command.cancelled': 'agent_command_update',
  'rollout.started': 'agent_command_update',
  'rollout.paused': 'agent_command_update',
  'rollout.resumed': 'agent_command_update',
  'rollout.halted': 'agent_command_update',
  'rollout.cancelled': 'agent_command_update',
  'rollout.finished': 'agent_command_update',
  'restore.started': 'agent_command_update',
  'restore.finished': 'agent_command_update',
  'restore.interrupted': 'agent_command_update',
  'alert.dismissed': 'alert_update',
  'alert.reopened': 'alert_update',
  'alert.allowed': 'alert_update',
  'alert.assigned': 'alert_update',
  'alert.noted': 'alert_update',
  'alert.analysis_requested': 'alert_update',
  'incident.acknowledged': 'alert_update',
  'incident.assigned': 'alert_update',
  'incident.noted': 'alert_update',
  'incident.summary_changed': 'alert_update',
  'incident.ticket_linked': 'alert_update',
  'incident.contain_sent': 'alert_update',
  'incident.restore_sent': 'alert_update',
  'incident.ticked': 'alert_update',
  'incident.unticked': 'alert_update',
  'incident.merged': 'alert_update',
  'incident.split': 'alert_update',
  'incident.closed': 'alert_update',
  'incident.reopened': 'alert_update',
  'incident.evidence_exported': 'alert_update',
  'organization.response_targets_changed': 'organization_update',
  'task.snoozed': 'organization_update',
  'task.unsnoozed': 'organization_update',
  'report.mailed': 'organization_update',
  'view.saved': 'account_update',
  'view.deleted': 'account_update',
  'allow_list.added': 'process_update',
  'allow_list.changed': 'process_update',
  'allow_list.removed': 'process_update',
  'allow_list.hidden_entry_changed': 'process_update',
  'notification_channel.saved': 'alert_notification_change',
  'notification_channel.tested': 'alert_notification_change',
  'notification_channel.removed': 'alert_notification_change',
  'feed_destination.saved': 'alert_notification_change',
  'feed_destination.tested': 'alert_notification_change',
  'feed_destination.removed': 'alert_notification_change',
  'organization.model_use_changed': 'organization_update',
  'platform.encryption_key_rotated': 'organization_update',
  'runtime.added': 'release_update',
  'runtime.removed': 'release_update',
  'remote.published': 'release_update',
  'remote.staged': 'release_update',
  'remote.promoted': 'release_update',
  'remote.unstaged': 'release_update',
  'remote.rolled_back': 'release_update',
} as const;

export interface AuditEntry {
  action: keyof typeof LOG_TYPES;
  actor: Actor;
  at: Date;
  targetId?: string;
  /** Never a secret. */
  before?: object;
  after?: object;
}

/** Takes the transaction of the change, so that both are committed or neither. */
export function audit(
  tx: Queries,
  organizationId: string | null,
  entry: AuditEntry,
): Promise<void> {
  return auditAll(tx, [{ ...entry, organizationId }]);
}

export async function auditAll(
  tx: Queries,
  entries: (AuditEntry & { organizationId: string | null })[],
): Promise<void> {
  const changes = entries.map((entry) =>
    entry.before && entry.after ? { ...entry, ...onlyTheChange(entry.before, entry.after) } : entry,
  );
  const rows = changes.map(({ organizationId, action, actor, at, targetId, before, after }) => ({
    organization_id: organizationId,
    at,
    log_type: LOG_TYPES[action],
    action,
    actor_kind: actor.kind,
    actor_id: actor.id,
    actor_name: actor.name,
    ip_address: actor.address,
    target_id: targetId,
    before: before && json(before),
    after: after && json(after),
  }));
  for (const chunk of chunksOf(rows)) await tx.insertInto('audit_log').values(chunk).execute();
}

/** What happens to an account shows in the trail of each organization that it belongs to. */
export async function auditAccount(
  tx: Queries,
  userId: string | undefined,
  entry: Omit<AuditEntry, 'targetId'>,
): Promise<void> {
  const memberships = await tx
    .selectFrom('memberships')
    .select('organization_id')
    .where('user_id', '=', userId ?? null)
    .execute();
  const organizationIds = memberships.map((membership) => membership.organization_id);
  for (const organizationId of organizationIds.length ? organizationIds : [null]) {
    await audit(tx, organizationId, { ...entry, targetId: userId });
  }
}

/** What concerns the whole deployment shows in the trail of each superadmin organization. */
export async function auditPlatform(tx: Queries, entry: AuditEntry): Promise<void> {
  const platforms = await tx
    .selectFrom('organizations')
    .select('id')
    .where('organization_type', '=', 'superadmin')
    .execute();
  await auditAll(
    tx,
    platforms.map(({ id }) => ({ ...entry, organizationId: id })),
  );
}
