import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { DrawerSection } from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { VariantLink } from '../../data';

export function DamageLinks({
  agentId,
  alertId,
}: {
  agentId: string;
  alertId?: string;
}): ReactElement {
  return (
    <>
      {alertId && (
        <VariantLink to={`/damage?alert_id=${alertId}`}>
          What this alert destroyed, by folder
        </VariantLink>
      )}
      <VariantLink to={`/damage?agent_id=${agentId}&all_variants=true`}>
        Everything to restore on this host
      </VariantLink>
    </>
  );
}

export function DamageLink({ group }: { group: AlertGroup }): ReactNode {
  if (group.rule.id.startsWith('script-policy.')) return null;
  return (
    <DrawerSection title="Damage">
      <DamageLinks agentId={group.agent_id} alertId={group.entity_id} />
    </DrawerSection>
  );
}
