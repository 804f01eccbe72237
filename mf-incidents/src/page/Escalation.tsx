import { AlertOffRegular } from '@fluentui/react-icons/svg/alert-off';
import { AlertUrgentFilled } from '@fluentui/react-icons/svg/alert-urgent';
import type { IncidentDetails } from '@redoubt/shared-contracts/incidents';
import { usePreferences } from '@redoubt/shared-ui';
import { formatDuration, formatExact, Status } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';
import { useNow } from '../story/use-now';

/** A step can be as short as a minute. */
const TICK_MS = 1000;

function Countdown({ to }: { to: string }): ReactElement {
  const left = Date.parse(to) - useNow(TICK_MS);
  const { timeZone } = usePreferences();
  return (
    <Status tone="warning" icon={<AlertUrgentFilled />} title={formatExact(to, timeZone)}>
      Escalates {left < TICK_MS ? 'now' : `in ${formatDuration(left)}`} unless acknowledged
    </Status>
  );
}

/** When the next channel is told. Whoever saw the countdown also sees that it has stopped. */
export function Escalation({ incident }: { incident: IncidentDetails }): ReactNode {
  const { escalates_at, state } = incident;
  const [wasPending, setWasPending] = useState(false);
  const isPending = Boolean(escalates_at);
  if ((isPending || state === 'new') && wasPending !== isPending) setWasPending(isPending);

  if (escalates_at) return <Countdown to={escalates_at} />;
  return (
    wasPending && (
      <Status tone="neutral" icon={<AlertOffRegular />}>
        Escalation stopped
      </Status>
    )
  );
}
