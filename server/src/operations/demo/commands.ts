/** Sample hosts have no processes and no firewall. They answer the commands that contain an incident as if they had. */
import type { DeliveredCommand } from '@redoubt/shared-contracts/agent-protocol';
import { isolationData } from '@redoubt/shared-contracts/commands';
import type { Services } from '../../core/services';
import { MINUTE } from '../../core/time';
import { isOpenAt } from '../../fleet/commands/state';
import { pollFor, SAMPLE_COMMANDS, type SampleHost } from './hosts';
import { restore } from './restores';

function messageFor({ now }: Services, host: SampleHost, { type, data }: DeliveredCommand): string {
  if (type === 'suspend') return 'Suspended the sample process.';
  const minutes = type === 'isolate' ? isolationData.parse(data).minutes : 0;
  host.isolatedUntilMs = now().getTime() + minutes * MINUTE;
  return minutes ? 'Isolated the sample host.' : 'Released the sample host.';
}

export async function carryOutCommands(services: Services, hosts: SampleHost[]): Promise<void> {
  const waiting = await services.database.unscoped
    .selectFrom('commands')
    .select('agent_id')
    .where('command_type', 'in', SAMPLE_COMMANDS)
    .where(isOpenAt(services.now()))
    .execute();
  for (const host of hosts) {
    if (!waiting.some(({ agent_id }) => agent_id === host.agent.agentId)) continue;
    for (const command of await pollFor(services, host)) {
      if (command.type === 'restore_files') {
        await restore(services, host, command);
        continue;
      }
      const message = messageFor(services, host, command);
      await pollFor(services, host, { results: [{ id: command.id, state: 'done', message }] });
    }
  }
}
