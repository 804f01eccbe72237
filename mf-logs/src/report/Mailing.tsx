import { MailRegular } from '@fluentui/react-icons/svg/mail';
import type { ReportMailing } from '@redoubt/shared-contracts/monthly-report';
import { AppLink, Button, Callout, Muted, Row, useHost, useOrganization } from '@redoubt/shared-ui';
import { ConfirmDialog, Time, useChange, useRead } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';
import { formatMonth } from './months';

const PATH = '/reports/monthly/mailing';

function State({ mailing }: { mailing: ReportMailing | null }): ReactNode {
  if (!mailing) return <Muted>This report has not been mailed.</Muted>;
  const { status, sent_to, tried_at, detail } = mailing;
  if (status === 'queued') return <Muted>This report is being mailed.</Muted>;
  if (status !== 'sent') return null;
  return (
    <Muted>
      Mailed to {sent_to.join(', ')} {tried_at && <Time value={tried_at} />}. {detail}
    </Muted>
  );
}

/** For admins, and for a month that has ended. */
export function Mailing({ month }: { month: string }): ReactElement {
  const { name } = useOrganization();
  const { notify } = useHost();
  const { data: mailing } = useRead({ path: PATH, query: { month } }, ['notification']);
  const change = useChange('notification');
  const [isAsking, setAsking] = useState(false);

  async function send(): Promise<void> {
    const { status, sent_to, detail } = await change({ path: PATH, body: { month }, quiet: true });
    if (status === 'sent' && !detail)
      notify({ kind: 'success', message: `The report was mailed to ${sent_to.join(', ')}.` });
  }

  return (
    <>
      {(mailing?.status === 'failed' || mailing?.status === 'retrying') && (
        <Callout intent="warning" title="This report has not reached everyone">
          {mailing.detail} {mailing.status === 'retrying' && 'It will be tried again.'}
        </Callout>
      )}
      <Row>
        <Button size="small" icon={<MailRegular />} onClick={() => setAsking(true)}>
          Mail it now
        </Button>
        {mailing !== undefined && <State mailing={mailing} />}
        <AppLink to="/settings-policy">Choose who gets it each month</AppLink>
      </Row>
      {isAsking && (
        <ConfirmDialog
          title={`Mail the report for ${formatMonth(month)}?`}
          confirmLabel="Mail it"
          harmless
          onConfirm={send}
          onClose={() => setAsking(false)}
        >
          It goes to those at {name} whom the setting &ldquo;Mail the monthly report to&rdquo; names
          {mailing?.status === 'sent' ? ', who have had it once already.' : '.'}
        </ConfirmDialog>
      )}
    </>
  );
}
