import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { AlertDrawer } from '@redoubt/shared-screens/alerts';
import { AppLink, Button, useOrganization } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { api } from '../api';

interface OpenAlertProps {
  id: string;
  onToggle: (group: AlertGroup) => void;
  onClose: () => void;
}

/** The drawer fetches its own group, so that its link works whichever page the list is on. */
export function OpenAlert({ id, onToggle, onClose }: OpenAlertProps): ReactElement {
  const { role } = useOrganization();
  const { currentData: group, ...groupQuery } = api.useGroupQuery(id);
  const findings = api.useFindingsQuery(id);
  const actions = group && (
    <>
      {role !== 'viewer' && (
        <Button appearance="primary" onClick={() => onToggle(group)}>
          {group.dismissed ? 'Reopen alert' : 'Dismiss alert'}
        </Button>
      )}
      <AppLink
        to={`/agents?search=${encodeURIComponent(group.hostname)}&open=${group.agent_id}`}
        button="secondary"
      >
        See the agent
      </AppLink>
    </>
  );
  return (
    <AlertDrawer
      group={group}
      findings={findings.currentData}
      error={groupQuery.error ?? findings.error}
      actions={actions}
      onClose={onClose}
      onRetry={() => void Promise.all([groupQuery.refetch(), findings.refetch()])}
    />
  );
}
