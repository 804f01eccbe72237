/** What a wiper destroyed, as a tab of its alert and of its host. */
import type { SlotProps } from '@redoubt/shared-contracts/slots';
import { InVariant } from '@redoubt/shared-screens/data';
import { DamageSummary } from '@redoubt/shared-screens/triage';
import type { ReactElement } from 'react';
import { WIPER } from './variant';

export function AlertDamage({ alert }: SlotProps['alert.tab']): ReactElement {
  return (
    <InVariant variant={WIPER}>
      <DamageSummary
        organization={alert.organization_id}
        agentId={alert.agent_id}
        alertId={alert.entity_id}
      />
    </InVariant>
  );
}

export function AgentDamage({ agent }: SlotProps['agent.tab']): ReactElement {
  return (
    <InVariant variant={WIPER}>
      <DamageSummary organization={agent.organization_id} agentId={agent.entity_id} />
    </InVariant>
  );
}
