export { draftField, useNoteDraft } from './actions/use-note-draft';
export { agentAlertsTab } from './alerts/agent-alerts-tab';
export { Severity, SEVERITY_FILTER } from './alerts/Severity';
export { VERDICT_CHOICES, VERDICTS } from './alerts/verdicts';
export { QUEUE_WORDING } from './alerts/wording';
export * as allowListColumns from './allow-list/allow-list-columns';
export { AllowList } from './allow-list/AllowList';
export { ContainDialog } from './contain/ContainDialog';
export { obstacleOf } from './contain/host-plan';
export { LeftOutHosts } from './contain/LeftOutHosts';
export * as damageColumns from './damage/damage-columns';
export { Damage } from './damage/Damage';
export { DamageSummary } from './damage/DamageSummary';
export type {
  AlertColumn,
  AlertSectionProps,
  AlertTab,
  QueueAction,
  QueueActionProps,
  BasicAction,
  QueueDefinition,
  QueueShortcut,
} from './definition/definition';
export * as alertSections from './drawer/alert-sections';
export * as alertTabs from './drawer/alert-tabs';
export * as drawerActions from './drawer/drawer-actions';
export { FileEvidence } from './evidence/FileEvidence';
export { ProcessEvidence } from './evidence/ProcessEvidence';
export type { ProcessLine } from './evidence/process-forest';
export { ProcessTree } from './evidence/ProcessTree';
export { RuleEvidence } from './evidence/RuleEvidence';
export * as alertColumns from './queue/alert-columns';
export { AlertQueue } from './queue/AlertQueue';
export { ALERT_FILTERS } from './queue/filters';
export * as outbreakActions from './queue/outbreak-actions';
export * as outbreakColumns from './queue/outbreak-columns';
export * as queueShortcuts from './queue/queue-shortcuts';
export * as rowActions from './queue/row-actions';
export * as selectionActions from './queue/selection-actions';
export { RecoverySummary } from './recovery/RecoverySummary';
