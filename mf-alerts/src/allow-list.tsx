import { AllowList } from '@redoubt/shared-screens/allow-list';
import { forVariant } from '@redoubt/shared-screens/data';
import { RANSOMWARE } from './variant';

export const Allowed = forVariant(RANSOMWARE, () => <AllowList title="Allow-list" />);
