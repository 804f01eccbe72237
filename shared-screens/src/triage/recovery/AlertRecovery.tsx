import { hostLabel } from '@redoubt/shared-contracts/alert-labels';
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { Stack } from '@redoubt/shared-ui';
import { useRead } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { useVariant } from '../../data';
import { DrillSteps } from './DrillSteps';
import { RecoveryPanel } from './RecoveryPanel';
import { filesToTry } from './RecoverySummary';
import { RestoreButton } from './RestoreButton';
import { RestoreLines } from './RestoreLines';

const MAX_RESTORES = 5;

/** What can be restored of one alert's damage, and the restores that have run. */
export function AlertRecovery({ group }: { group: AlertGroup }): ReactNode {
  const { entity_id: alert_id, organization_id: organization } = group;
  const { prefix, kind } = useVariant();
  const call = { organization, quiet: true };
  const recovery = useRead({ ...call, path: `${prefix}/damage/recovery`, query: { alert_id } }, [
    kind('alert'),
    'agent',
  ]);
  const { data: restores = [] } = useRead(
    { ...call, path: `${prefix}/restores`, query: { alert_id, per_page: MAX_RESTORES } },
    ['command'],
  );
  if (!recovery.data?.files) return <RecoveryPanel source={recovery} />;

  const target = { host: { ...group, hostname: hostLabel(group) }, chosen: { alert_id } };
  return (
    <Stack $gap="small">
      <RecoveryPanel source={recovery}>
        <RestoreButton target={filesToTry(recovery.data) > 0 ? target : undefined}>
          Restore…
        </RestoreButton>
      </RecoveryPanel>
      {group.drill && <DrillSteps recovery={recovery.data} hasRestoreRun={restores.length > 0} />}
      <RestoreLines restores={restores} />
    </Stack>
  );
}
