import type { Notice } from '@redoubt/shared-contracts/host';
import type { Delivery, NotificationChannel } from '@redoubt/shared-contracts/notifications';
import { Button, ignoreReportedError, useHost } from '@redoubt/shared-ui';
import { ConfirmDialog, useChange } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { CHANNELS } from './paths';

function describeTest({ status, detail, sent_to }: Delivery, label: string): Notice {
  if (status !== 'sent') {
    const what = sent_to.length > 0 ? 'did not reach everyone' : 'was not sent';
    return { kind: 'error', message: `The test message ${what}. ${detail}` };
  }
  // A detail on a sent message says that it went elsewhere, such as to the outbox folder.
  if (detail) return { kind: 'info', message: detail };
  return { kind: 'success', message: `The test message was sent to ${label}.` };
}

export function TestButton({ channel }: { channel: NotificationChannel }): ReactElement {
  const { notify } = useHost();
  const change = useChange('notification');
  const [busy, setBusy] = useState(false);
  const [isAsking, setAsking] = useState(false);
  async function test(): Promise<void> {
    setBusy(true);
    const delivery = await change({
      path: `${CHANNELS}/test`,
      body: { entity_id: channel.entity_id },
    }).finally(() => setBusy(false));
    notify(describeTest(delivery, channel.label));
  }
  const send = (): void => void test().catch(ignoreReportedError);
  return (
    <>
      <Button
        size="small"
        appearance="subtle"
        disabledFocusable={busy}
        onClick={channel.kind === 'pagerduty' ? () => setAsking(true) : send}
      >
        {busy ? 'Sending…' : 'Test'}
      </Button>
      {isAsking && (
        <ConfirmDialog
          harmless
          title={`Test ${channel.label}?`}
          confirmLabel="Send the test"
          onConfirm={send}
          onClose={() => setAsking(false)}
        >
          It triggers a real alert in PagerDuty, which can page whoever is on call.
        </ConfirmDialog>
      )}
    </>
  );
}
