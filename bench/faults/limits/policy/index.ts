import type { Limit } from '../trial';
import { hashesInAudit } from './allow-list-audit';
import { pathEntries } from './allow-list-matching';
import { previewOnLongQueue } from './allow-list-preview';
import { fullAllowList } from './allow-list-screen';
import { leavingAlertOnly } from './alert-only-preview';
import { groupSettings, hostLists, hostPatterns } from './host-groups';
import { largestPolicy, releasedAgents } from './policy-delivery';
import { scriptRules } from './script-rules';

export const POLICY_LIMITS: Record<string, Limit> = {
  'largest-policy': largestPolicy,
  'released-agents': releasedAgents,
  'allow-list-paths': pathEntries,
  'allow-list-audit': hashesInAudit,
  'allow-list-screen': fullAllowList,
  'allow-list-preview': previewOnLongQueue,
  'host-patterns': hostPatterns,
  'host-lists': hostLists,
  'group-settings': groupSettings,
  'script-rules': scriptRules,
  'alert-only-preview': leavingAlertOnly,
};
