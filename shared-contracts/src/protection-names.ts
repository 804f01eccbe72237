import type { ProtectionState } from './protection';

export const PROTECTION_NAMES: Record<ProtectionState, string> = {
  protected: 'Protected',
  alert_only: 'Alert only',
  monitor_only: 'Monitor only',
  dark: 'Not reporting',
};
