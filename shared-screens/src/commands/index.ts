export { CommandLines } from './CommandLines';
export { CommandList } from './CommandList';
export { RespondDialog, RespondItems, RespondMenu, type Response } from './respond';
export { StillSuspended, useResumeOffer } from './suspended';
