/** Why these alerts are one incident, and where else its program is at work. */
import type { IncidentDetails } from '@redoubt/shared-contracts/incidents';
import { INCIDENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { Line, Lines } from '@redoubt/shared-screens/data';
import { AppLink, Callout, Caption, Muted } from '@redoubt/shared-ui';
import { Mono, plural, printable, useRead } from '@redoubt/shared-ui/workbench';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import { callTo } from '../story/call-to';
import { describeReason } from '../story/sentences';
import { Section } from './Section';

const MAX_HOST_REASONS = 2;

export function Reasons({ incident }: { incident: IncidentDetails }): ReactElement {
  const { reasons, alert_count, history } = incident;
  const ofHosts = reasons.filter(({ kind }) => kind === 'host');
  const shown = reasons.filter((reason) => !ofHosts.slice(MAX_HOST_REASONS).includes(reason));
  const merger = history.find(
    ({ kind, actor_name }) => kind === 'merged' && actor_name,
  )?.actor_name;
  return (
    <Section title="Why it is one incident">
      {shown.length > 0 && (
        <Lines aria-label="What its alerts share">
          {shown.map((reason, index) => (
            <Line key={index}>
              <span>
                {describeReason(reason).label}: <Mono>{printable(reason.value)}</Mono>
              </span>
              <Caption>{describeReason(reason).reach}</Caption>
            </Line>
          ))}
        </Lines>
      )}
      {merger && <p>{merger} merged incidents by hand.</p>}
      {alert_count === 1 && <Muted>It has one alert so far.</Muted>}
      <Caption>
        Alerts join if they share a host, account, program, ancestor or network client within{' '}
        {INCIDENT_LIMITS.joinHours} hours. What every host has joins nothing.
      </Caption>
    </Section>
  );
}

/** The server answers only a provider's staff with any. */
export function Elsewhere({ incident }: { incident: IncidentDetails }): ReactNode {
  const { data = [] } = useRead(
    { ...callTo(incident), path: '/incidents/{entity_id}/elsewhere', quiet: true },
    ['incident'],
    {
      everyMs: 60_000,
    },
  );
  if (data.length === 0) return null;
  const customers = new Set(data.map(({ organization_id }) => organization_id)).size;
  return (
    <Callout title={`The same program is active at ${plural(customers, 'other customer')}:`}>
      {data.map(
        ({ entity_id, organization_id, organization_name, number, program, host_count }, index) => (
          <Fragment key={entity_id}>
            {index > 0 && '; '}
            <AppLink inline to={`/incidents/${entity_id}?org=${organization_id}`}>
              {organization_name} #{number}
            </AppLink>
            , {printable(program)} on {plural(host_count, 'host')}
          </Fragment>
        ),
      )}
    </Callout>
  );
}
