import { AllowList } from '@redoubt/shared-screens/allow-list';
import { forVariant, RANSOMWARE } from '@redoubt/shared-screens/data';

export const Allowed = forVariant(RANSOMWARE, () => <AllowList title="Allow-list" />);
