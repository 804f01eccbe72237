import type { Updateable } from 'kysely';
import type { Tables } from '../../core/database/tables';

/** How one attempt at a delivery went. `retrying` is a failure that a retry may overcome. */
export type Outcome = Pick<Updateable<Tables['deliveries']>, 'sent_to' | 'refused'> & {
  status: 'sent' | 'retrying' | 'failed';
  detail: string | null;
};

/** Why a message may fail without being tried. None says anything of the channel's health. */
export const WITHHELD = {
  paused: 'The channel is paused',
  deleted: 'The organization has been deleted',
  uncovered: 'The channel no longer covers this customer',
};

export const failed = (detail: string): Outcome => ({ status: 'failed', detail });
