import type { Agent } from '@redoubt/shared-contracts/agents';
import { SOURCE_NAMES } from '@redoubt/shared-contracts/source-names';
import { Callout } from '@redoubt/shared-ui';
import { Facts, Mono, printable, Time } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { VariantLink } from '../../data';
import { problemsOf } from './agent-problems';
import { AgentState } from './AgentState';
import { Protection } from './Protection';

/** The overview of a host that has no agent, and only ships its logs. */
export function MonitoredOverview({ agent }: { agent: Agent }): ReactElement {
  const source = SOURCE_NAMES[agent.source];
  return (
    <>
      {problemsOf(agent).map(({ cause, remedy }) => (
        <Callout key={cause} intent="warning" title={cause}>
          {remedy}
        </Callout>
      ))}
      {agent.same_host_as ? (
        <Callout>
          These are the {source} events of a machine that also has{' '}
          <VariantLink to={`/agents?org=${agent.organization_id}&open=${agent.same_host_as}`}>
            an agent
          </VariantLink>
          . Incidents and the overview count the two as one host, and commands go to the agent.
        </Callout>
      ) : (
        <Callout>
          This host is known by its {source} events. They raise alerts, but nothing can be stopped
          or sent to it from here.
        </Callout>
      )}
      <Facts
        facts={{
          Status: <AgentState status={agent.status} />,
          Customer: agent.organization_name,
          'Host name': agent.name && printable(agent.hostname),
          Tags: agent.tags.join(', '),
          Source: source,
          Protection: <Protection agent={agent} />,
          Sensitivity: agent.settings.sensitivity,
          'Last event': agent.last_poll && <Time value={agent.last_poll} exact />,
          'First event': <Time value={agent.enrolled_at} exact />,
          System: agent.system,
          Id: <Mono>{agent.entity_id}</Mono>,
        }}
      />
    </>
  );
}
