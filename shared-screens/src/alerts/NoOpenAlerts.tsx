import { DesktopRegular } from '@fluentui/react-icons/svg/desktop';
import { PlugDisconnectedRegular } from '@fluentui/react-icons/svg/plug-disconnected';
import { ShieldCheckmarkRegular } from '@fluentui/react-icons/svg/shield-checkmark';
import { AppLink, EmptyState, useOrganization } from '@redoubt/shared-ui';
import { formatCount, plural } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

interface NoOpenAlertsProps {
  /** Undefined while unknown. */
  agents: { total: number; online: number } | undefined;
}

/** An empty queue is good news only if something is watching, so this says whether anything is. */
export function NoOpenAlerts({ agents }: NoOpenAlertsProps): ReactElement {
  const { name } = useOrganization();
  if (agents?.total === 0) {
    const connect = (
      <AppLink to="/downloads" button="primary">
        Connect an agent
      </AppLink>
    );
    return (
      <EmptyState icon={<DesktopRegular />} title="No agent is watching yet" actions={connect}>
        Alerts for {name} appear here as they happen, once an agent runs on one of its hosts.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={agents?.online === 0 ? <PlugDisconnectedRegular /> : <ShieldCheckmarkRegular />}
      title="No open alerts"
    >
      {agents && (
        <AppLink to="/agents">
          {formatCount(agents.online)} of {plural(agents.total, 'agent')} online
        </AppLink>
      )}
    </EmptyState>
  );
}
