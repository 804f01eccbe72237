import type { Agent } from '@redoubt/shared-contracts/agents';
import { Callout } from '@redoubt/shared-ui';
import {
  DetailDrawer,
  DrawerSection,
  Facts,
  Mono,
  PathText,
  Time,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { modeOf, problemsOf } from './agent-problems';
import { AgentState } from './AgentState';

interface AgentDrawerProps {
  agent: Agent;
  actions: ReactNode;
  onClose: () => void;
}

export function AgentDrawer({ agent, actions, onClose }: AgentDrawerProps): ReactElement {
  return (
    <DetailDrawer label="Agent details" title={agent.hostname} actions={actions} onClose={onClose}>
      {problemsOf(agent).map(({ cause, cure }, index) => (
        <Callout key={index} intent="warning" title={cause}>
          {cure}
        </Callout>
      ))}
      <Facts
        facts={{
          Status: <AgentState status={agent.status} />,
          'Last poll': agent.last_poll && <Time value={agent.last_poll} exact />,
          Enrolled: <Time value={agent.enrolled_at} exact />,
          System: `${agent.system} (${agent.architecture})`,
          Version: agent.version,
          Mode: modeOf(agent),
          Sensor: agent.coverage?.sensor,
          Id: <Mono>{agent.entity_id}</Mono>,
        }}
      />
      <DrawerSection title="Watched folders">
        {agent.coverage?.folders.map((folder) => (
          <PathText key={folder} path={folder} copy />
        ))}
      </DrawerSection>
    </DetailDrawer>
  );
}
