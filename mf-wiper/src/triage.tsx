import { AlertQueue } from '@redoubt/shared-screens/alerts';
import { AllowList } from '@redoubt/shared-screens/allow-list';
import { forVariant } from '@redoubt/shared-screens/data';
import { WIPER } from './variant';

export const Alerts = forVariant(WIPER, () => <AlertQueue title="Wiper alerts" />);
export const Allowed = forVariant(WIPER, () => <AllowList title="Wiper allow-list" />);
