import type { IncidentDetails } from '@redoubt/shared-contracts/incidents';
import { useCanAct } from '@redoubt/shared-screens/data';
import { Severity } from '@redoubt/shared-screens/triage';
import { Button, Callout, Row, Stack, toFailure, tokens } from '@redoubt/shared-ui';
import {
  Page,
  printable,
  SlotActions,
  useRead,
  useSlot,
  type Read,
} from '@redoubt/shared-ui/workbench';
import { useMemo, useState, type ReactElement } from 'react';
import { styled } from 'styled-components';
import { callTo } from '../story/call-to';
import { progressOf } from '../story/progress';
import { State, TimeLeft } from '../story/status';
import { Checklist } from './Checklist';
import { Damage } from './Damage';
import { Escalation } from './Escalation';
import { Handover } from './Handover';
import { HeaderActions } from './HeaderActions';
import { History } from './History';
import { HostProcesses } from './HostProcesses';
import { IncidentTabs } from './IncidentTabs';
import { Indicators } from './Indicators';
import { Overview } from './Overview';
import { Elsewhere, Reasons } from './Reasons';
import { goToSection } from './Section';
import { TimelineSection } from './TimelineSection';
import { useDialogs } from './use-dialogs';

/** Positioned, so that the texts for screen readers scroll with it and do not lengthen the document. */
const Columns = styled.div`
  position: relative;
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr);
  align-items: start;
  gap: ${tokens.spacingVerticalM};
  padding-bottom: ${tokens.spacingVerticalL};

  @media (min-width: 1100px) {
    grid-template-columns: minmax(0, 1fr) clamp(19rem, 28%, 28rem);
  }
`;

interface IncidentPageProps {
  incident: IncidentDetails;
  source: Read<IncidentDetails>;
}

export function IncidentPage({ incident, source }: IncidentPageProps): ReactElement {
  const mayAct = useCanAct()(incident);
  const damage = useRead(
    { ...callTo(incident), path: '/incidents/{entity_id}/damage', quiet: true },
    ['incident', 'alert', 'wiper_alert', 'command'],
  );
  const progress = useMemo(() => progressOf(incident, damage.data), [incident, damage.data]);
  const { open, dialog } = useDialogs(incident, progress);
  const [chosenHost, chooseHost] = useState<string>();
  const addedActions = useSlot('incident.action', { organization_id: incident.organization_id });
  const parts = { incident, mayAct, open };

  const facts = (
    <Row $gap="medium">
      <Severity level={incident.severity} />
      <State state={incident.state} />
      <strong>{incident.organization_name}</strong>
      <TimeLeft incident={incident} />
      <Escalation incident={incident} />
    </Row>
  );
  return (
    <Page
      title={printable(`#${incident.number} ${incident.title}`)}
      actions={
        <>
          <HeaderActions {...parts} />
          <SlotActions parts={addedActions} props={{ incident }} size="medium" />
        </>
      }
    >
      {facts}
      {Boolean(source.error) && (
        <Callout
          intent="warning"
          title="This may be out of date."
          actions={
            <Button size="small" onClick={() => void source.refetch()}>
              Retry
            </Button>
          }
        >
          {toFailure(source.error).message}
        </Callout>
      )}
      <IncidentTabs incident={incident}>
        <Overview {...parts} progress={progress} files={damage.data?.files} />
        <Elsewhere incident={incident} />

        <Columns>
          <Stack>
            <TimelineSection incident={incident} />
            <Checklist
              {...parts}
              progress={progress}
              onShowProcesses={(agentId) => {
                chooseHost(agentId);
                goToSection('processes');
              }}
            />
            <HostProcesses {...parts} chosen={chosenHost} onChoose={chooseHost} />
          </Stack>
          <Stack>
            <Handover {...parts} />
            <Damage {...parts} source={damage} />
            <Reasons incident={incident} />
            <Indicators incident={incident} />
            <History {...parts} />
          </Stack>
        </Columns>
      </IncidentTabs>
      {dialog}
    </Page>
  );
}
