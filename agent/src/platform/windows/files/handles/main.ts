/** The process that lists handles. It ends with the agent. */
import { hasEnded, useProcess } from '../../processes/process-handle';
import { Channel, type Question } from './channel';
import { HandleTable, PROCESS_DUP_HANDLE } from './handle-table';
import { Sampler } from './sampler';

const IDLE_MS = 500;

export function runHandleLister([agentPid, ...words]: string[]): void {
  useProcess(Number(agentPid), PROCESS_DUP_HANDLE, (agent) =>
    serve(Channel.join(agent, words), Number(agentPid), () => hasEnded(agent)),
  );
}

function serve(channel: Channel, agentPid: number, hasAgentEnded: () => boolean): void {
  const table = new HandleTable((key) => (channel.query = key));
  const sampler = new Sampler(table, [agentPid, process.pid]);
  let looksUntil = 0;

  channel.send([]);
  while (!hasAgentEnded()) {
    const isLooking = performance.now() < looksUntil;
    const question = channel.receive<Question>(isLooking ? sampler.pauseMs : IDLE_MS);
    if (!question) {
      if (isLooking) sampler.look();
      else sampler.take();
      continue;
    }
    table.skipped = new Set(question.skipped);
    if (question.keepLookingMs === undefined) {
      channel.send(sampler.list(question.pid));
      continue;
    }
    sampler.look();
    channel.send(sampler.take());
    looksUntil = performance.now() + question.keepLookingMs;
  }
}
