import { Stack } from '@redoubt/shared-ui';
import { DetailDrawer, SlotActions, useRead, useSlot } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { DrawerTabList, useCanAct, useDrawerTabs, useScope, useVariant } from '../../data';
import { agentName } from './agent-name';
import { agentCommandsTab } from './agent-tabs';
import type { AgentTask } from './agent-tasks';
import type { AgentListDefinition } from './definition';
import { isNotFound, LoadedAgent } from './LoadedAgent';

interface AgentDrawerProps {
  id: string;
  definition: AgentListDefinition;
  onTask: (task: AgentTask) => void;
  onClose: () => void;
}

export function AgentDrawer({ id, definition, onTask, onClose }: AgentDrawerProps): ReactElement {
  const { prefix, kind } = useVariant();
  const canAct = useCanAct();
  const source = useRead(
    {
      path: `${prefix}/agents/{agent_id}`,
      params: { agent_id: id },
      query: { scope: useScope() },
      quiet: true,
    },
    ['agent', 'poll', kind('alert')],
    { everyMs: 30_000 },
  );
  const agent = isNotFound(source) ? undefined : source.data;
  const addedTabs = useSlot('agent.tab', agent);
  const addedActions = useSlot('agent.action', agent);
  const tabs = useDrawerTabs(definition.tabs, agent, addedTabs);
  const addedTab = addedTabs.find(({ key }) => key === tabs.current?.id);
  function start(task: AgentTask): void {
    if (task.kind === 'command') tabs.select(agentCommandsTab.id);
    onTask(task);
  }
  const mayAct = agent && canAct(agent);
  const actions = agent && (mayAct || addedActions.length > 0) && (
    <>
      {mayAct &&
        definition.actions.map((Action, index) => (
          <Action key={index} agents={[agent]} onTask={start} />
        ))}
      <SlotActions key={agent.entity_id} parts={addedActions} props={{ agent }} size="medium" />
    </>
  );
  return (
    <DetailDrawer
      label="Agent details"
      title={agent ? agentName(agent) : 'Agent'}
      actions={actions}
      onClose={onClose}
    >
      {!isNotFound(source) && <DrawerTabList {...tabs} label="Parts of the agent" row={agent} />}
      <LoadedAgent source={source}>
        {(loaded) => (
          <Stack $gap="large">
            {tabs.current?.sections.map((Section, index) => (
              <Section key={index} agent={loaded} onTask={mayAct ? start : undefined} />
            ))}
            {addedTab && <addedTab.Component key={loaded.entity_id} agent={loaded} />}
          </Stack>
        )}
      </LoadedAgent>
    </DetailDrawer>
  );
}
