export { AgentList } from './AgentList';
export { AgentState } from './AgentState';
