/** Mails each organization its last month's report, as `report_recipients` asks. */
import type { ReportMailing } from '@redoubt/shared-contracts/monthly-report';
import { sql } from 'kysely';
import { audit } from '../../core/audit/audit';
import { chunksOf } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { badField, conflict } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { after, calendarOf, isoOrNull, MINUTE } from '../../core/time';
import { accessibleOrganizations } from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { settingsOf } from '../../policy/layers/layers';
import { layersOf, settingsOfAll } from '../../policy/layers/stored';
import { sendByMail } from '../../triage/notifications/by-mail';
import type { Outcome } from '../../triage/notifications/outcome';
import { monthAfter } from './calendar';
import { reportMessage } from './mail-wording';
import { reportRecipients } from './recipients';
import { readMonthlyReport } from './report';

type Mailing = Row<'report_mailings'>;

/** A server that was down on the first still sends it. Turning the setting on later sends no old report. */
const LAST_DAY_TO_SEND = 7;

/** The waits double from the first, and so cover ten hours. */
const RETRIES = { first: 5 * MINUTE, attempts: 8 };

/** Within this time a second request is taken for a double click. */
const REPEAT_WITHIN = MINUTE;

const NO_ADDRESS = {
  nobody: 'The setting "Mail the monthly report to" names nobody.',
  contact: 'The organization has no contact address.',
  admins: 'The organization has no admin of its own with a confirmed address.',
  contact_and_admins: 'The organization has no contact address, and no admin with a confirmed one.',
};

export async function readMailing(
  { database }: Services,
  { organization }: Pick<Scope, 'organization'>,
  month: string,
): Promise<ReportMailing | null> {
  const row = await database.scoped([organization.entity_id], (tx) =>
    tx
      .selectFrom('report_mailings')
      .select(['status', 'detail', 'sent_to', 'tried_at'])
      .where((eb) => eb.and({ organization_id: organization.entity_id, month }))
      .executeTakeFirst(),
  );
  return row ? { ...row, tried_at: isoOrNull(row.tried_at) } : null;
}

async function attempt(services: Services, mailing: Mailing): Promise<Outcome> {
  const { config, database } = services;
  const { organization_id: id, month, sent_to } = mailing;
  const everywhere = { grants: [], everywhere: 'viewer' as const };
  const [organization] = await accessibleOrganizations(database.unscoped, everywhere, [id]);
  if (!organization) return { status: 'failed', detail: 'The organization has been deleted.' };

  const settings = settingsOf(await layersOf(database.unscoped, id));
  const addresses = await reportRecipients(database.unscoped, id, settings.report_recipients);
  if (!addresses.length)
    return { status: 'failed', detail: NO_ADDRESS[settings.report_recipients] };
  if (addresses.every((address) => sent_to.includes(address)))
    return { status: 'sent', detail: null };

  const time_zone = settings.report_time_zone;
  const report = await readMonthlyReport(services, organization, { month, time_zone });
  const message = reportMessage(report, `${config.publicUrl}/report?org=${id}&month=${month}`);
  return sendByMail(services, { organization_id: id, addresses }, mailing, message);
}

/** The mailing must have been claimed. */
async function send(services: Services, mailing: Mailing): Promise<void> {
  const { organization_id, month, attempts } = mailing;
  const outcome = await attempt(services, mailing).catch((err: unknown): Outcome => {
    services.log.warn({ err }, 'A monthly report could not be made');
    return {
      status: 'retrying',
      detail: "The report could not be made. The server's log says why.",
    };
  });
  const isLast = outcome.status === 'retrying' && attempts >= RETRIES.attempts;
  await services.database.unscoped
    .updateTable('report_mailings')
    .set({ ...outcome, ...(isLast && { status: 'failed' }) })
    .where((eb) => eb.and({ organization_id, month }))
    .execute();
  services.live.hint('update', 'notification', organization_id, []);
}

/** Sets the time of the next attempt first, so that no other process takes it, and a crash loses nothing. */
function claimNext({ database, now }: Services): Promise<Mailing | undefined> {
  return database.unscoped
    .updateTable('report_mailings')
    .set((eb) => ({
      attempts: eb('attempts', '+', 1),
      tried_at: now(),
      due_at: sql`${now()}::timestamptz + interval '1 ms' * ${RETRIES.first} * 2 ^ attempts`,
    }))
    .where(
      sql<boolean>`(organization_id, month) = (select organization_id, month from report_mailings
        where status in ('queued', 'retrying') and due_at <= ${now()}
        order by due_at limit 1 for update skip locked)`,
    )
    .returningAll()
    .executeTakeFirst();
}

async function queueLastMonth({ database, now }: Services): Promise<void> {
  const due = (await settingsOfAll(database.unscoped)).flatMap(({ id, created_at, settings }) => {
    if (settings.report_recipients === 'nobody') return [];
    const dayOf = calendarOf(settings.report_time_zone);
    const today = dayOf(now().getTime());
    const month = monthAfter(today.slice(0, 7), -1);
    const isDue =
      Number(today.slice(8)) <= LAST_DAY_TO_SEND &&
      dayOf(created_at.getTime()).slice(0, 7) <= month;
    return isDue ? { organization_id: id, month, status: 'queued' as const, due_at: now() } : [];
  });
  for (const some of chunksOf(due)) {
    await database.unscoped
      .insertInto('report_mailings')
      .values(some)
      .onConflict((clash) => clash.doNothing())
      .execute();
  }
}

/** Any process may run this at any time. */
export async function mailMonthlyReports(services: Services): Promise<void> {
  await queueLastMonth(services);
  while (!services.stopping.aborted) {
    const mailing = await claimNext(services);
    if (!mailing) return;
    await send(services, mailing);
  }
}

/** After a failure it goes to those who lack it, and otherwise to all again. */
export async function mailReportNow(
  services: Services,
  { actor, organization }: Scope,
  month: string,
): Promise<ReportMailing> {
  const { database, now } = services;
  const [id, at] = [organization.entity_id, now()];
  const settings = settingsOf(await layersOf(database.unscoped, id));
  if (month >= calendarOf(settings.report_time_zone)(at.getTime()).slice(0, 7))
    throw badField('month', `This month has not ended in ${settings.report_time_zone}`);
  if (!(await reportRecipients(database.unscoped, id, settings.report_recipients)).length)
    throw conflict('no_recipients', NO_ADDRESS[settings.report_recipients]);

  const claim = {
    status: 'queued',
    attempts: 1,
    detail: null,
    refused: '[]',
    tried_at: at,
    due_at: after(at, RETRIES.first),
  } as const;
  const claimed = await database.scoped([id], async (tx) => {
    const mailing = await tx
      .insertInto('report_mailings')
      .values({ organization_id: id, month, ...claim })
      .onConflict((clash) =>
        clash
          .columns(['organization_id', 'month'])
          .doUpdateSet({
            ...claim,
            sent_to: sql`case when report_mailings.status = 'sent' then '{}' else report_mailings.sent_to end`,
          })
          .where(
            sql<boolean>`report_mailings.status = 'failed'
              or coalesce(report_mailings.tried_at <= ${after(at, -REPEAT_WITHIN)}, true)`,
          ),
      )
      .returningAll()
      .executeTakeFirst();
    if (mailing)
      await audit(tx, id, { action: 'report.mailed', actor, at, targetId: id, after: { month } });
    return mailing;
  });
  if (claimed) await send(services, claimed);
  return (await readMailing(services, { organization }, month)) as ReportMailing;
}
