/** The places where one remote can add to another's screen. */
import type { Agent } from './agents';
import type { AlertGroup } from './alerts';
import type { Variant } from './findings';
import type { Incident } from './incidents';
import type { OrganizationOverview } from './overview';

export interface AlertSlotProps {
  alert: AlertGroup;
  variant: Variant;
}

export interface IncidentSlotProps {
  incident: Incident;
}

export interface AgentSlotProps {
  agent: Agent;
}

export interface OverviewSlotProps {
  /** One for each organization in the overview. */
  organizations: readonly OrganizationOverview[];
}

/** An action is shown once the user has chosen it, and until it calls `onClose`. Most are a dialog. */
export interface ActionSlotProps {
  onClose: () => void;
}

/** What a component in each slot is given. */
export interface SlotProps {
  'alert.summary': AlertSlotProps;
  'alert.tab': AlertSlotProps;
  'alert.action': AlertSlotProps & ActionSlotProps;
  'incident.tab': IncidentSlotProps;
  'incident.action': IncidentSlotProps & ActionSlotProps;
  'agent.tab': AgentSlotProps;
  'agent.action': AgentSlotProps & ActionSlotProps;
  'overview.card': OverviewSlotProps;
}
export type SlotName = keyof SlotProps;

export const SLOT_NAMES: readonly SlotName[] = [
  'alert.summary',
  'alert.tab',
  'alert.action',
  'incident.tab',
  'incident.action',
  'agent.tab',
  'agent.action',
  'overview.card',
];
