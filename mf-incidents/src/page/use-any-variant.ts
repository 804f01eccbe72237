import type { Variant } from '@redoubt/shared-contracts/findings';
import type { Incident } from '@redoubt/shared-contracts/incidents';
import type { VariantSettings } from '@redoubt/shared-screens/data';
import { useSession } from '@redoubt/shared-ui';

export const VARIANTS: Record<Variant, VariantSettings> = {
  ransomware: {
    name: 'ransomware',
    label: 'Ransomware',
    prefix: '',
    kind: (kind) => kind,
    alertOnlyKey: 'alert_only_mode',
  },
  wiper: {
    name: 'wiper',
    label: 'Wiper',
    prefix: '/wiper',
    kind: (kind) => `wiper_${kind}`,
    alertOnlyKey: 'wiper_alert_only_mode',
  },
};

/** Hosts, damage and restores are the same under either variant. This gives one that the customer has turned on. */
export function useAnyVariant({ organization_id }: Incident): VariantSettings {
  const own = useSession().organizations.find(({ entity_id }) => entity_id === organization_id);
  return own?.variants.includes('ransomware') === false ? VARIANTS.wiper : VARIANTS.ransomware;
}
