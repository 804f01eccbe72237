import { AlertQueue } from '@redoubt/shared-screens/alerts';
import { forVariant } from '@redoubt/shared-screens/data';
import { RANSOMWARE } from './variant';

export const Alerts = forVariant(RANSOMWARE, () => <AlertQueue title="Alerts" />);
