import type { LogType } from './audit';

/** As the console shows them, and so as a search finds them. */
export const LOG_TYPE_LABELS: Record<LogType, string> = {
  login_attempt: 'Sign-in',
  account_update: 'Accounts',
  user_role_update: 'Users and roles',
  organization_update: 'Organization',
  api_key_update: 'API keys',
  agent_update: 'Agents',
  agent_command_update: 'Commands',
  alert_update: 'Alerts',
  alert_mode_changed: 'Alert-only mode',
  alert_notification_change: 'Notifications',
  process_update: 'Allow-list',
  script_policy_update: 'Script policies',
  release_update: 'Releases',
};
