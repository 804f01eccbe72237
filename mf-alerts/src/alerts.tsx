import { AlertQueue } from '@redoubt/shared-screens/alerts';
import { DamageLink } from '@redoubt/shared-screens/damage';
import { forVariant, RANSOMWARE } from '@redoubt/shared-screens/data';

export const Alerts = forVariant(RANSOMWARE, () => (
  <AlertQueue aside={(group) => <DamageLink group={group} />} />
));
