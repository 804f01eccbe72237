/** What could not be sent. Each is shown only to those who may read its log. */
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { calendarOf } from '../../core/time';
import { WITHHELD } from '../../triage/notifications/outcome';
import { monthAfter, monthInWords } from '../monthly-report/calendar';
import { idsWithRole, organizationIn, variantScreenOf, type Survey, type Task } from './task';

/** A channel fails from an attempt that goes wrong until a later message, or a test, is sent. */
export async function channelTasks(tx: Queries, survey: Survey): Promise<Task[]> {
  const channels = await tx
    .selectFrom('notification_channels as channel')
    .innerJoinLateral(
      (eb) =>
        eb
          .selectFrom('deliveries')
          .select(['status', 'detail'])
          .whereRef('channel_id', '=', 'channel.id')
          .where('status', 'in', ['retrying', 'sent', 'failed'])
          .where(sql<boolean>`coalesce(detail, '') <> all(${Object.values(WITHHELD)}::text[])`)
          .orderBy('serial', 'desc')
          .limit(1)
          .as('latest'),
      (join) => join.onTrue(),
    )
    .select(['organization_id', 'id', 'label', 'all_customers', 'status', 'detail'])
    .where(among('organization_id', idsWithRole(survey, 'analyst')))
    .where('enabled', '=', true)
    .where('status', '<>', 'sent')
    .execute();

  return channels.map(({ organization_id, id, label, all_customers, status, detail }) => ({
    organization_id,
    key: `failing_channel:${id}`,
    kind: 'failing_channel',
    title: `The channel "${label}" is failing`,
    reason: `Its last message ${status === 'failed' ? 'failed' : 'is being retried'}: ${detail}`,
    cure: {
      label: 'Mend and test it',
      path: variantScreenOf(organizationIn(survey, organization_id), '/alerts/notifications'),
    },
    weight: Number(all_customers),
    subjects: [],
  }));
}

/** Only last month's: an older one has been overtaken. */
export async function reportTasks(tx: Queries, survey: Survey): Promise<Task[]> {
  const lastMonth = monthAfter(calendarOf('UTC')(survey.now.getTime()).slice(0, 7), -1);
  const unsent = await tx
    .selectFrom('report_mailings')
    .select(['organization_id', 'month', 'detail'])
    .where(among('organization_id', idsWithRole(survey, 'admin')))
    .where('month', '>=', lastMonth)
    .where('status', '=', 'failed')
    .execute();

  return unsent.map(({ organization_id, month, detail }) => ({
    organization_id,
    key: `unsent_report:${month}`,
    kind: 'unsent_report',
    title: `The report for ${monthInWords(month)} did not reach everyone`,
    reason: detail ?? '',
    cure: { label: 'Mail it again', path: `/report?org=${organization_id}&month=${month}` },
    weight: 0,
    subjects: [],
  }));
}
