import type { IncidentDetails } from '@redoubt/shared-contracts/incidents';
import { InlinePager, Line, Lines } from '@redoubt/shared-screens/data';
import { Button, Caption, Muted, usePreferences } from '@redoubt/shared-ui';
import { formatCount, formatExact } from '@redoubt/shared-ui/workbench';
import { useMemo, useState, type ReactElement } from 'react';
import { entriesOf, lanesOf, type Lane } from '../timeline/lanes';
import { LANES_SHOWN, Timeline } from '../timeline/Timeline';
import { Section } from './Section';
import { usePage } from './use-page';

function Entries({ lanes }: { lanes: Lane[] }): ReactElement {
  const { timeZone } = usePreferences();
  const { shown, pager } = usePage(entriesOf(lanes), LANES_SHOWN);
  return (
    <>
      <Lines aria-label="Events">
        {shown.map(({ from, hostname, text }, index) => (
          <Line key={index}>
            <Muted>{formatExact(new Date(from).toISOString(), timeZone)}</Muted>
            <strong>{hostname}</strong>
            <span>{text}</span>
          </Line>
        ))}
      </Lines>
      <InlinePager itemsLabel="Events" {...pager} />
    </>
  );
}

export function TimelineSection({ incident }: { incident: IncidentDetails }): ReactElement {
  const { account, hosts, lead_up, lead_up_count } = incident;
  const lanes = useMemo(() => lanesOf(incident), [incident]);
  const { pager } = usePage(lanes, LANES_SHOWN);
  const [isList, setList] = useState(false);
  const toggle = (
    <Button size="small" onClick={() => setList(!isList)}>
      {isList ? 'Show as a picture' : 'Show as a list'}
    </Button>
  );
  return (
    <Section title="Timeline" actions={toggle}>
      {isList ? (
        <Entries lanes={lanes} />
      ) : (
        <>
          <Timeline lanes={lanes} account={account} page={pager.page} />
          <InlinePager itemsLabel="Lanes" {...pager} />
        </>
      )}
      <Caption>
        By the events' own times, corrected by each host's known clock error.
        {hosts.some(({ is_clock_wrong }) => is_clock_wrong) &&
          ' A host with a wrong clock is placed by when its events arrived.'}
        {lead_up_count > lead_up.length &&
          ` Of ${formatCount(lead_up_count)} steps in the lead-up, ${formatCount(lead_up.length)} are shown.`}
      </Caption>
    </Section>
  );
}
