import type { AlertGroup, CollapsedAlert } from '@redoubt/shared-contracts/alerts';
import type { FindingResponse } from '@redoubt/shared-contracts/findings';
import { AppLink, Caption, Stack, TextButton } from '@redoubt/shared-ui';
import {
  DrawerSection,
  Facts,
  formatCount,
  PathText,
  printable,
  Time,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useVariant } from '../../data';
import { FileEvidence } from './FileEvidence';
import { ProcessEvidence } from './ProcessEvidence';
import { Severity } from '../Severity';
import { VERDICTS } from '../verdicts';

const FIRST_FILES = 3;

const RESPONSES: Record<FindingResponse['action'], string> = {
  none: 'Alerted only.',
  suspended: 'Suspended the process.',
  killed: 'Ended the process.',
  failed: 'Tried to stop the process, and failed.',
};

const TECHNIQUES: Record<string, string> = {
  T1485: 'Data Destruction',
  T1486: 'Data Encrypted for Impact',
  T1490: 'Inhibit System Recovery',
  T1561: 'Disk Wipe',
  T1059: 'Command and Scripting Interpreter',
};

/** The id comes from an endpoint, so only one of the right form becomes a link. */
function Technique({ id }: { id: string }): ReactElement {
  const text = `MITRE ATT&CK ${id} ${TECHNIQUES[id.split('.')[0] ?? ''] ?? ''}`;
  if (!/^T\d{4}(\.\d{3})?$/.test(id)) return <Caption as="div">{text}</Caption>;
  return (
    <div>
      <TextButton
        href={`https://attack.mitre.org/techniques/${id.replace('.', '/')}/`}
        target="_blank"
        rel="noreferrer"
      >
        {text}
      </TextButton>
    </div>
  );
}

interface AlertOverviewProps {
  group: AlertGroup;
  /** Newest first. */
  findings: readonly CollapsedAlert[];
  onShowFiles: () => void;
}

export function AlertOverview({ group, findings, onShowFiles }: AlertOverviewProps): ReactElement {
  const { rule, response, dismissed_at, dismissed_by, verdict } = group;
  const { prefix } = useVariant();
  const [latest] = findings;
  const files = findings.flatMap((finding) => finding.files).slice(0, FIRST_FILES);
  return (
    <>
      <Facts
        facts={{
          Severity: <Severity level={group.severity} />,
          Customer: group.organization_name,
          Host: (
            <AppLink to={`${prefix}/agents?org=${group.organization_id}&open=${group.agent_id}`}>
              {printable(group.hostname)}
            </AppLink>
          ),
          'Assigned to': group.assignee_name,
          Folder: group.folder && <PathText path={group.folder} copy />,
          'First seen': <Time value={group.first_seen} exact />,
          'Last seen': group.count > 1 && <Time value={group.last_seen} exact />,
          'The agent': `${RESPONSES[response.action]} ${response.reason ?? ''}`,
          Dismissed: dismissed_at && (
            <>
              <Time value={dismissed_at} /> {dismissed_by && `by ${dismissed_by}`}
            </>
          ),
          Verdict: verdict && VERDICTS[verdict],
          Note: group.note,
        }}
      />
      <DrawerSection title="Why it fired">
        <div>
          {rule.title} {rule.technique && <Technique id={rule.technique} />}
        </div>
        <Stack as="ul" $gap="none" style={{ margin: 0, paddingLeft: 20 }}>
          {latest?.signals.map(({ id, description }) => (
            <li key={id}>{description}</li>
          ))}
        </Stack>
        {latest?.ambiguous && (
          <Caption>
            The evidence fits encryption and destruction alike, so treat the files as lost until you
            know.
          </Caption>
        )}
        {group.count > 1 && (
          <Caption>From the latest of {formatCount(group.count)} findings.</Caption>
        )}
      </DrawerSection>
      {files.length > 0 && (
        <DrawerSection title="Files">
          <FileEvidence files={files} total={files.length} />
          {group.file_count > files.length && (
            <TextButton onClick={onShowFiles}>See all {formatCount(group.file_count)}</TextButton>
          )}
        </DrawerSection>
      )}
      {latest && <ProcessEvidence process={latest.process} />}
    </>
  );
}
