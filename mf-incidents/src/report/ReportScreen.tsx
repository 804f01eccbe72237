import { PrintRegular } from '@fluentui/react-icons/svg/print';
import { ExportButton, PrintStyles, usePrintedTitle } from '@redoubt/shared-screens/data';
import { AppLink, Button, Loaded } from '@redoubt/shared-ui';
import { Checkbox, Page, useDownload, useRead } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { callTo } from '../story/call-to';
import { useIncidentId } from '../story/use-incident-id';
import { ReportSheet } from './ReportSheet';

export function ReportScreen(): ReactElement {
  const entity_id = useIncidentId();
  const source = useRead(
    {
      path: '/incidents/{entity_id}/report',
      params: { entity_id },
      query: { scope: 'managed' },
      quiet: true,
    },
    ['incident', 'command'],
    { refetchOnMount: true },
  );
  const download = useDownload();
  const [withNotes, setWithNotes] = useState(false);
  const incident = source.data?.incident;
  usePrintedTitle(
    incident ? `Incident report ${incident.number}, ${incident.organization_name}` : '',
  );

  const actions = incident && (
    <>
      <AppLink to={`/incidents/${incident.entity_id}`}>Back to the incident</AppLink>
      <Checkbox
        label="With notes"
        checked={withNotes}
        onChange={(_event, { checked }) => setWithNotes(checked === true)}
      />
      <ExportButton
        busy={download.busy}
        onClick={() =>
          download.start(`incident-${incident.number}-evidence.zip`, {
            ...callTo(incident),
            path: '/incidents/{entity_id}/evidence',
            file: true,
          })
        }
      >
        Download the evidence
      </ExportButton>
      <Button appearance="primary" icon={<PrintRegular />} onClick={() => print()}>
        Print or save as PDF
      </Button>
    </>
  );
  return (
    <Page
      title="Incident report"
      actions={actions}
      description="The evidence is an archive with a manifest of hashes. It always has the notes."
    >
      <Loaded source={source} failed="The report could not be loaded">
        {(report) => (
          <>
            <PrintStyles />
            <ReportSheet report={report} withNotes={withNotes} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
