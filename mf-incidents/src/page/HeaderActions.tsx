import { DocumentTextRegular } from '@fluentui/react-icons/svg/document-text';
import { AppLink, Button, ignoreReportedError, useHost } from '@redoubt/shared-ui';
import { ActionMenu, MenuItem, useChange } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { callTo } from '../story/call-to';
import type { PartProps } from './use-dialogs';

export function HeaderActions({ incident, mayAct, open }: PartProps): ReactElement {
  const { notify } = useHost();
  const change = useChange('incident', 'alert', 'wiper_alert');
  const { entity_id, number, state, host_count } = incident;
  const report = (
    <AppLink
      to={`/incidents/${entity_id}/report`}
      button="secondary"
      icon={<DocumentTextRegular />}
    >
      Report
    </AppLink>
  );
  if (!mayAct) return report;

  function acknowledge(): void {
    change({ ...callTo(incident), path: '/incidents/{entity_id}/acknowledge' }).catch(
      ignoreReportedError,
    );
  }
  function reopen(): void {
    change({ ...callTo(incident), path: '/incidents/{entity_id}/reopen', body: {} }).then(
      () => notify({ kind: 'success', message: `Incident #${number} is open again.` }),
      ignoreReportedError,
    );
  }
  const isClosed = state === 'closed';
  return (
    <>
      {/* It stays, so that it keeps the keyboard's focus. */}
      <Button disabledFocusable={state !== 'new'} onClick={acknowledge}>
        Acknowledge
      </Button>
      <Button onClick={isClosed ? reopen : () => open({ kind: 'close' })}>
        {isClosed ? 'Reopen' : 'Close…'}
      </Button>
      {report}
      {!isClosed && (
        <ActionMenu label="More">
          <MenuItem onClick={() => open({ kind: 'contain' })}>Contain…</MenuItem>
          <MenuItem onClick={() => open({ kind: 'merge' })}>Merge with others…</MenuItem>
          <MenuItem disabled={host_count < 2} onClick={() => open({ kind: 'split' })}>
            Split hosts off…
          </MenuItem>
        </ActionMenu>
      )}
    </>
  );
}
