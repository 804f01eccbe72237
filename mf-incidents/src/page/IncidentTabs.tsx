import type { IncidentDetails } from '@redoubt/shared-contracts/incidents';
import { Tab, TabList, useSlot } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';

const OWN_TAB = 'response';

/** `children` are the first tab. There is a list of tabs only if a remote adds one. */
export function IncidentTabs({
  incident,
  children,
}: {
  incident: IncidentDetails;
  children: ReactNode;
}): ReactElement {
  const added = useSlot('incident.tab', { organization_id: incident.organization_id });
  const [chosenKey, choose] = useState(OWN_TAB);
  const chosen = added.find(({ key }) => key === chosenKey);
  return (
    <>
      {added.length > 0 && (
        <TabList
          size="small"
          aria-label="Parts of the incident"
          selectedValue={chosen?.key ?? OWN_TAB}
          onTabSelect={(_event, { value }) => choose(String(value))}
        >
          <Tab value={OWN_TAB}>Response</Tab>
          {added.map(({ key, title }) => (
            <Tab key={key} value={key}>
              {title}
            </Tab>
          ))}
        </TabList>
      )}
      {chosen ? <chosen.Component incident={incident} /> : children}
    </>
  );
}
