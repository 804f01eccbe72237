/** The process that lists handles. It ends with the agent. */
import { hasEnded, useProcess } from '../../processes/process-handle';
import { listProcesses } from '../../processes/process-list';
import { Channel, type Holding, type Question } from './channel';
import { HandleTable, PROCESS_DUP_HANDLE } from './handle-table';

const IDLE_MS = 500;
const MAX_SIGHTINGS = 20_000;

export function runHandleLister([agentPid, ...words]: string[]): void {
  useProcess(Number(agentPid), PROCESS_DUP_HANDLE, (agent) =>
    serve(Channel.join(agent, words), Number(agentPid), () => hasEnded(agent)),
  );
}

function serve(channel: Channel, agentPid: number, hasAgentEnded: () => boolean): void {
  const table = new HandleTable((key) => (channel.query = key));
  const sightings = new Map<string, Holding>();
  let [looksUntil, pauseMs] = [0, 0];

  const list = (only?: number): Holding[] =>
    (only === undefined ? listProcesses().map(({ pid }) => pid) : [only])
      .filter((pid) => pid !== agentPid && pid !== process.pid)
      .flatMap((pid) => table.filesOf(pid, only === undefined).map((path): Holding => [pid, path]));
  const look = (): void => {
    const start = performance.now();
    for (const holding of list()) {
      if (sightings.size < MAX_SIGHTINGS) sightings.set(holding.join(), holding);
    }
    // It takes half of one core at most.
    pauseMs = performance.now() - start;
  };

  channel.send([]);
  while (!hasAgentEnded()) {
    const isLooking = performance.now() < looksUntil;
    if (!isLooking) sightings.clear();
    const question = channel.receive<Question>(isLooking ? pauseMs : IDLE_MS);
    if (!question) {
      if (isLooking) look();
      continue;
    }
    table.skipped = new Set(question.skipped);
    if (question.keepLookingMs === undefined) {
      channel.send(list(question.pid));
      continue;
    }
    look();
    channel.send([...sightings.values()]);
    sightings.clear();
    looksUntil = performance.now() + question.keepLookingMs;
  }
}
