import type { AlertGroup, CollapsedAlert } from '@redoubt/shared-contracts/alerts';
import { Callout, FailedState, Spinner, toFailure } from '@redoubt/shared-ui';
import {
  CodeBlock,
  DetailDrawer,
  formatCount,
  printable,
  Tab,
  TabList,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';
import { AlertOverview } from './AlertOverview';
import { FileEvidence } from './FileEvidence';

type Part = 'overview' | 'files' | 'raw';

interface AlertDrawerProps {
  /** Undefined while loading. */
  group: AlertGroup | undefined;
  /** The latest, newest first. */
  findings: readonly CollapsedAlert[] | undefined;
  error: unknown;
  onRetry: () => void;
  onClose: () => void;
  actions: ReactNode;
}

function Evidence({
  group,
  findings,
}: {
  group: AlertGroup;
  findings: readonly CollapsedAlert[];
}): ReactElement {
  const [part, setPart] = useState<Part>('overview');
  return (
    <>
      <TabList
        size="small"
        aria-label="Parts of the alert"
        selectedValue={part}
        onTabSelect={(_event, { value }) => setPart(value as Part)}
      >
        <Tab value="overview">Overview</Tab>
        <Tab value="files">Files ({formatCount(group.file_count)})</Tab>
        <Tab value="raw">JSON</Tab>
      </TabList>
      {group.drill && (
        <Callout>This is a drill. It touched only files that it had made itself.</Callout>
      )}
      {part === 'overview' && (
        <AlertOverview group={group} findings={findings} onShowFiles={() => setPart('files')} />
      )}
      {part === 'files' && (
        <FileEvidence files={findings.flatMap(({ files }) => files)} total={group.file_count} />
      )}
      {part === 'raw' && (
        <CodeBlock label="JSON" text={JSON.stringify({ ...group, findings }, null, 2)} />
      )}
    </>
  );
}

export function AlertDrawer({
  group,
  findings,
  error,
  onRetry,
  onClose,
  actions,
}: AlertDrawerProps): ReactElement {
  let content = <Spinner delay={300} aria-label="Loading" />;
  if (group && findings) content = <Evidence group={group} findings={findings} />;
  else if (error)
    content = (
      <FailedState
        title="The alert could not be loaded"
        cause={toFailure(error).message}
        onRetry={onRetry}
      />
    );
  return (
    <DetailDrawer
      label="Alert details"
      title={printable(group?.summary ?? 'Alert')}
      actions={actions}
      onClose={onClose}
    >
      {content}
    </DetailDrawer>
  );
}
