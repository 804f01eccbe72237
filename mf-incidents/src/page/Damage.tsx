import type { IncidentDamage } from '@redoubt/shared-contracts/incident-report';
import { RecoverySummary } from '@redoubt/shared-screens/triage';
import { Button, Caption, Loaded, Muted } from '@redoubt/shared-ui';
import { plural, type Read } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Section } from './Section';
import type { PartProps } from './use-dialogs';

export function Damage({
  mayAct,
  open,
  source,
}: PartProps & { source: Read<IncidentDamage> }): ReactElement {
  const restore = mayAct && !!source.data?.restorable && (
    <Button size="small" onClick={() => open({ kind: 'restore' })}>
      Restore all…
    </Button>
  );
  return (
    <Section title="Damage" actions={restore}>
      <Loaded source={source} failed="The damage could not be loaded">
        {(damage) => (
          <>
            {damage.files > 0 ? (
              <RecoverySummary recovery={damage} />
            ) : (
              <Muted>No damaged file is known.</Muted>
            )}
            {damage.gaps.length > 0 && (
              <Caption>
                On {plural(damage.gaps.length, 'host')} the list of files may be incomplete. The
                report says why.
              </Caption>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
