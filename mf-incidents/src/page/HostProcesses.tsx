import type { IncidentHostDetails, LeadUp } from '@redoubt/shared-contracts/incidents';
import { Line, Lines } from '@redoubt/shared-screens/data';
import { ProcessTree, Severity, type ProcessLine } from '@redoubt/shared-screens/triage';
import { AppLink, Button, Caption, Loaded, Muted, Row } from '@redoubt/shared-ui';
import { formatCount, printable, Select, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { lanesOf } from '../timeline/lanes';
import { describeReason } from '../story/sentences';
import { Section } from './Section';
import { useAnyVariant, VARIANTS } from './use-any-variant';
import type { PartProps } from './use-dialogs';

function linesOf(alerts: IncidentHostDetails['alerts'], leadUp: LeadUp[]): ProcessLine[] {
  return [
    ...leadUp.map(({ process, rule }) => ({
      process,
      mark: { label: rule.title, isThreat: false },
    })),
    ...alerts.map(({ process, rule }) => ({
      process,
      mark: {
        label: process.attribution === 'probable' ? `Probably: ${rule.title}` : rule.title,
        isThreat: true,
      },
    })),
  ].filter(({ process }) => process.attribution !== 'unknown' || process.parents.length > 0);
}

type HostProcessesProps = PartProps & {
  chosen: string | undefined;
  onChoose: (agentId: string) => void;
};

/** One host's processes and alerts. It is the first host until another is chosen. */
export function HostProcesses({
  incident,
  mayAct,
  open,
  chosen,
  onChoose,
}: HostProcessesProps): ReactElement {
  const { entity_id, organization_id: organization, alert_count, state } = incident;
  const { prefix } = useAnyVariant(incident);
  const lanes = lanesOf(incident);
  const agent_id = (lanes.find(({ id }) => id === chosen) ?? lanes[0])?.id ?? '';
  const total = incident.hosts.find((host) => host.agent_id === agent_id)?.alert_count ?? 0;
  const source = useRead(
    {
      path: '/incidents/{entity_id}/hosts/{agent_id}',
      params: { entity_id, agent_id },
      organization,
      quiet: true,
    },
    ['incident'],
  );
  const leadUp = incident.lead_up.filter((each) => each.agent_id === agent_id);
  const maySplit = mayAct && alert_count > 1 && state !== 'closed';

  const select = (
    <Select
      size="small"
      aria-label="Host"
      select={{ style: { maxWidth: '14rem' } }}
      value={agent_id}
      onChange={(_event, { value }) => onChoose(value)}
    >
      {lanes.map(({ id, hostname }) => (
        <option key={id} value={id}>
          {hostname}
        </option>
      ))}
    </Select>
  );
  return (
    <Section id="processes" title="Processes and alerts" actions={select}>
      <Loaded source={source} failed="The host's alerts could not be loaded">
        {({ alerts, reasons }) => {
          const lines = linesOf(alerts, leadUp);
          return (
            <>
              {lines.length > 0 ? (
                <ProcessTree lines={lines} />
              ) : (
                <Muted>No process could be named on this host.</Muted>
              )}
              <Lines aria-label="Alerts">
                {alerts.map((alert) => (
                  <Line key={alert.entity_id}>
                    <Severity level={alert.severity} iconOnly />
                    <AppLink
                      to={`${VARIANTS[alert.variant].prefix}/alerts?open=${alert.entity_id}`}
                    >
                      {printable(alert.summary)}
                    </AppLink>
                    {alert.dismissed && <Muted>Dismissed</Muted>}
                    {maySplit && (
                      <Button
                        size="small"
                        appearance="subtle"
                        onClick={() => open({ kind: 'split-alert', alert })}
                      >
                        Split off…
                      </Button>
                    )}
                  </Line>
                ))}
              </Lines>
              {total > alerts.length && (
                <Caption>
                  These are the first {formatCount(alerts.length)} of {formatCount(total)} alerts.
                </Caption>
              )}
              {reasons.length > 0 && (
                <Caption>
                  Joined by:{' '}
                  {printable(
                    reasons
                      .map(
                        (reason) => `${describeReason(reason).label.toLowerCase()} ${reason.value}`,
                      )
                      .join('; '),
                  )}
                  .
                </Caption>
              )}
            </>
          );
        }}
      </Loaded>
      <Row $gap="medium">
        <AppLink to={`${prefix}/agents?org=${organization}&open=${agent_id}`}>
          Open the host
        </AppLink>
        <AppLink to={`${prefix}/damage?org=${organization}&agent_id=${agent_id}&all_variants=true`}>
          All damage on it
        </AppLink>
      </Row>
    </Section>
  );
}
