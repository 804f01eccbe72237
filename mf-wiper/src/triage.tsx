import { AlertQueue } from '@redoubt/shared-screens/alerts';
import { AllowList } from '@redoubt/shared-screens/allow-list';
import { Damage, DamageLink } from '@redoubt/shared-screens/damage';
import { forVariant } from '@redoubt/shared-screens/data';
import { Notifications } from '@redoubt/shared-screens/notifications';
import { WIPER } from './variant';

export const Alerts = forVariant(WIPER, () => (
  <AlertQueue aside={(group) => <DamageLink group={group} />} />
));
export const Damaged = forVariant(WIPER, Damage);
export const Allowed = forVariant(WIPER, AllowList);
export const Notified = forVariant(WIPER, Notifications);
