import { AlertQueue } from '@redoubt/shared-screens/alerts';
import { forVariant, RANSOMWARE } from '@redoubt/shared-screens/data';

export const Alerts = forVariant(RANSOMWARE, () => <AlertQueue title="Alerts" />);
