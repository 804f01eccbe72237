import type { IncidentDetails } from '@redoubt/shared-contracts/incidents';

export interface DialogProps {
  /** It stays current while the dialog is open. */
  incident: IncidentDetails;
  onClose: () => void;
}
