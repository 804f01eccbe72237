export { AGENT_FILTERS, AGENT_SORT, agentColumns } from './agent-columns';
export { AgentDrawer } from './AgentDrawer';
export { AgentState } from './AgentState';
