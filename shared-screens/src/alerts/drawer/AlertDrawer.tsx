import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { Button, Callout, Loaded, Stack, TextButton } from '@redoubt/shared-ui';
import {
  CodeBlock,
  DetailDrawer,
  formatCount,
  printable,
  Tab,
  TabList,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';
import { CommandLines, RespondMenu } from '../../commands';
import { useCanAct, useRead, useVariant } from '../../data';
import { Stepper } from '../../lists';
import type { QueueView } from '../queue/view';
import type { Desk } from '../triage/use-desk';
import { useNoteDraft } from '../triage/use-note-draft';
import { AlertAnalysis } from './AlertAnalysis';
import { AlertHistory } from './AlertHistory';
import { AlertOverview } from './AlertOverview';
import { FileEvidence } from './FileEvidence';
import { OtherHosts } from './OtherHosts';
import { FINDINGS_PER_PAGE, useFindings } from './use-findings';

const NO_EVIDENCE = 'The evidence could not be loaded';

function Files({ group }: { group: AlertGroup }): ReactElement {
  const [page, setPage] = useState(1);
  return (
    <Stack $gap="small">
      <Stepper
        what="Files of findings"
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

interface AlertDrawerProps {
  id: string;
  view: QueueView;
  aside?: (group: AlertGroup) => ReactNode;
}

function Parts({
  group,
  view,
  aside,
}: Omit<AlertDrawerProps, 'id'> & { group: AlertGroup }): ReactElement {
  const [part, setPart] = useState('overview');
  const findings = useFindings(group);
  const draft = useNoteDraft([group]);
  return (
    <>
      <TabList
        size="small"
        aria-label="Parts of the alert"
        style={{ flexWrap: 'wrap' }}
        selectedValue={part}
        onTabSelect={(_event, { value }) => setPart(String(value))}
      >
        <Tab value="overview">Overview</Tab>
        <Tab value="files">Files ({formatCount(group.file_count)})</Tab>
        <Tab value="analysis">Analysis</Tab>
        <Tab value="history">History</Tab>
        <Tab value="raw">JSON</Tab>
      </TabList>
      {group.drill && (
        <Callout>This is a drill. It touched only files that it had made itself.</Callout>
      )}
      {draft.text && part !== 'history' && (
        <Callout>
          Your note on this alert is not saved yet.{' '}
          <TextButton inline onClick={() => setPart('history')}>
            Continue it
          </TextButton>
        </Callout>
      )}
      <Stack key={group.entity_id} $gap="large">
        {part === 'overview' && (
          <>
            <Loaded source={findings} failed={NO_EVIDENCE}>
              {(latest) => (
                <AlertOverview
                  group={group}
                  findings={latest}
                  onShowFiles={() => setPart('files')}
                />
              )}
            </Loaded>
            {aside?.(group)}
            <CommandLines
              title="Commands for this alert"
              organization={group.organization_id}
              filter={{ alert_id: group.entity_id }}
            />
            <OtherHosts group={group} view={view} />
          </>
        )}
        {part === 'files' && <Files group={group} />}
        {part === 'analysis' && <AlertAnalysis group={group} />}
        {part === 'history' && <AlertHistory group={group} triage={view.desk.triage} />}
        {part === 'raw' && (
          <CodeBlock
            label="JSON"
            text={JSON.stringify({ ...group, findings: findings.data }, null, 2)}
          />
        )}
      </Stack>
    </>
  );
}

function Actions({ group, desk }: { group: AlertGroup; desk: Desk }): ReactElement {
  const alerts = [group];
  return (
    <>
      <Button
        appearance="primary"
        onClick={() => (group.dismissed ? desk.reopen : desk.dismiss)(alerts)}
      >
        {group.dismissed ? 'Reopen alert' : 'Dismiss alert'}
      </Button>
      {!group.dismissed && (
        <Button size="small" onClick={() => desk.ask({ kind: 'dismiss', alerts })}>
          Verdict…
        </Button>
      )}
      <Button size="small" onClick={() => desk.ask({ kind: 'assign', alerts })}>
        Assign…
      </Button>
      {group.attribution !== 'unknown' && !group.drill && (
        <Button size="small" onClick={() => desk.ask({ kind: 'allow', alert: group })}>
          Allow…
        </Button>
      )}
      <RespondMenu
        alerts={alerts}
        small
        onChoose={(response) => desk.ask({ kind: 'respond', alerts, response })}
      />
    </>
  );
}

/** It fetches its own group, so that its link works whichever page the list is on. */
export function AlertDrawer({ id, view, aside }: AlertDrawerProps): ReactElement {
  const { prefix, kind } = useVariant();
  const canAct = useCanAct();
  const source = useRead<AlertGroup>(
    {
      path: `${prefix}/alerts/grouped/${encodeURIComponent(id)}`,
      query: { scope: view.scope },
      quiet: true,
    },
    [kind('alert')],
  );
  const group = source.data;
  return (
    <DetailDrawer
      label="Alert details"
      title={printable(group?.summary ?? 'Alert')}
      actions={group && canAct(group) && <Actions group={group} desk={view.desk} />}
      onClose={() => view.list.open(null)}
    >
      <Loaded source={source} failed="The alert could not be loaded">
        {(loaded) => <Parts group={loaded} view={view} aside={aside} />}
      </Loaded>
    </DetailDrawer>
  );
}
