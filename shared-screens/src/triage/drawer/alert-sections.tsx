/** The sections from which a remote builds the tabs of its drawer. */
import { Loaded, Stack } from '@redoubt/shared-ui';
import { CodeBlock, useSlot } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';
import { InlinePager, lazyPart, useVariant } from '../../data';
import { CommandLines } from '../../fleet';
import type { AlertSectionProps } from '../definition/definition';
import { FileEvidence } from '../evidence/FileEvidence';
import { FINDINGS_PER_PAGE, useFindings } from '../evidence/use-findings';
import { AlertOverview } from './AlertOverview';

export { DamageLink as Damage } from '../damage/DamageLink';
export { AlertAnalysis as Analysis } from './AlertAnalysis';
export { AlertClient as Client } from './AlertClient';
export { AlertHistory as History } from './AlertHistory';
export { OtherHosts } from './OtherHosts';

/** What remotes say at the head of an alert, such as which incident it is part of. */
export function Summaries({ group }: AlertSectionProps): ReactNode {
  const variant = useVariant().name;
  return useSlot('alert.summary', { ...group, variant }).map(({ key, Component }) => (
    <Component key={key} alert={group} variant={variant} />
  ));
}

export const Recovery = lazyPart<AlertSectionProps>(
  async () => (await import('../recovery/AlertRecovery')).AlertRecovery,
);

const NO_EVIDENCE = 'The evidence could not be loaded';

export function Overview({ group, tabOpener }: AlertSectionProps): ReactElement {
  return (
    <Loaded source={useFindings(group)} failed={NO_EVIDENCE}>
      {(findings) => (
        <AlertOverview group={group} findings={findings} onShowFiles={tabOpener('files')} />
      )}
    </Loaded>
  );
}

export function Commands({ group }: AlertSectionProps): ReactElement {
  return (
    <CommandLines
      title="Commands for this alert"
      organization={group.organization_id}
      filter={{ alert_id: group.entity_id }}
    />
  );
}

export function Json({ group }: AlertSectionProps): ReactElement {
  const findings = useFindings(group).data;
  return <CodeBlock label="JSON" text={JSON.stringify({ ...group, findings }, null, 2)} />;
}

export function Files({ group }: AlertSectionProps): ReactElement {
  const [page, setPage] = useState(1);
  return (
    <Stack $gap="small">
      <InlinePager
        itemsLabel="Files of findings"
        page={page}
        perPage={FINDINGS_PER_PAGE}
        total={group.count}
        onChange={setPage}
      />
      <Loaded source={useFindings(group, page)} failed={NO_EVIDENCE}>
        {(findings) => (
          <FileEvidence
            files={findings.flatMap(({ files }) => files)}
            total={findings.reduce((sum, { file_count }) => sum + file_count, 0)}
          />
        )}
      </Loaded>
    </Stack>
  );
}
