import type { ReportMailing } from '@redoubt/shared-contracts/monthly-report';
import type { Generated } from 'kysely';
import type { Tenant } from './columns';
import type { NotificationTables } from './notifications';

export interface ReportTables {
  task_snoozes: Tenant & {
    /** A client's own users and those who serve it put tasks off apart. */
    by_provider: boolean;
    key: string;
    until: Date;
    note: string;
    by_name: string;
    /** What the task was about then, such as its hosts' ids. A further one ends the snooze. */
    subjects: string[];
  };
  report_mailings: Tenant &
    Pick<NotificationTables['deliveries'], 'detail' | 'sent_to' | 'refused'> & {
      month: string;
      status: ReportMailing['status'];
      attempts: Generated<number>;
      /** Of the next attempt. */
      due_at: Date;
      tried_at: Date | null;
    };
}
