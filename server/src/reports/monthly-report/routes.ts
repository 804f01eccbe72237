import {
  monthlyReport,
  monthlyReportQuery,
  reportMailing,
  reportMailingInput,
} from '@redoubt/shared-contracts/monthly-report';
import { member, reader } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { scopeOf } from '../../identity/access/enforce';
import { mailReportNow, readMailing } from './mailing';
import { readMonthlyReport } from './report';

export function monthlyReportRoutes(app: App, services: Services): void {
  app.get(
    '/reports/monthly',
    route(
      reader,
      "An organization's month: coverage, alerts, verdicts and time to dismissal",
      monthlyReport,
      { querystring: monthlyReportQuery },
    ),
    async (request) =>
      ok(await readMonthlyReport(services, scopeOf(request).organization, request.query)),
  );

  app.get(
    '/reports/monthly/mailing',
    route(
      member('admin'),
      "How the mailing of a month's report stands, or null if there was none",
      reportMailing.nullable(),
      { querystring: reportMailingInput },
    ),
    async (request) => ok(await readMailing(services, scopeOf(request), request.query.month)),
  );

  app.post(
    '/reports/monthly/mailing',
    route(member('admin'), "Mail a month's report now, and answer how it went", reportMailing, {
      body: reportMailingInput,
    }),
    async (request) => ok(await mailReportNow(services, scopeOf(request), request.body.month)),
  );
}
