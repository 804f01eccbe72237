import { PrintRegular } from '@fluentui/react-icons/svg/print';
import { PrintStyles, usePrintedTitle } from '@redoubt/shared-screens/data';
import {
  Button,
  Loaded,
  useOrganization,
  usePreferences,
  useSearchParams,
} from '@redoubt/shared-ui';
import { dayOf, Page, Select, useRead, useZoneName } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Mailing } from './Mailing';
import { formatMonth, monthsUpTo } from './months';
import { ReportSheet } from './ReportSheet';

const MONTHS_OFFERED = 25;
const REFRESH_MS = 5 * 60_000;

export function Report(): ReactElement {
  const { name, organization_type, role } = useOrganization();
  const { timeZone } = usePreferences();
  const [url, setUrl] = useSearchParams();
  const months = monthsUpTo(dayOf(new Date().toISOString(), timeZone), MONTHS_OFFERED);
  const month = months.find((each) => each === url.get('month')) ?? months[1] ?? '';
  const time_zone = useZoneName();
  const report = useRead(
    { path: '/reports/monthly', query: { month, time_zone } },
    ['organization'],
    { everyMs: REFRESH_MS },
  );
  usePrintedTitle(`Security report, ${name}, ${formatMonth(month)}`);

  const actions = (
    <>
      <Select
        aria-label="Month"
        value={month}
        onChange={(_event, { value }) => setUrl({ ...Object.fromEntries(url), month: value })}
      >
        {months.map((each) => (
          <option key={each} value={each}>
            {formatMonth(each)}
          </option>
        ))}
      </Select>
      <Button
        appearance="primary"
        icon={<PrintRegular />}
        disabled={!report.data}
        onClick={() => print()}
      >
        Print or save as PDF
      </Button>
    </>
  );
  return (
    <Page
      title="Monthly Report"
      actions={actions}
      description={
        organization_type !== 'client' &&
        `This is about the hosts of ${name} itself. For a customer's report, switch to that customer.`
      }
    >
      {role === 'admin' && month !== months[0] && <Mailing month={month} />}
      <Loaded source={report} failed="The report could not be loaded">
        {(data) => (
          <>
            <PrintStyles />
            <ReportSheet report={data} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
