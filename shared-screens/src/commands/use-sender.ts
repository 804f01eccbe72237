import type { AlertReference } from '@redoubt/shared-contracts/alerts';
import type {
  AlertProcess,
  Command,
  CommandBody,
  ProcessCommandsBody,
  ProcessCommandType,
} from '@redoubt/shared-contracts/commands';
import { COMMAND_LIMITS } from '@redoubt/shared-contracts/limits';
import { toFailure, useHost } from '@redoubt/shared-ui';
import { plural } from '@redoubt/shared-ui/workbench';
import { inBatches, useChange, useVariant } from '../data';

/** A query takes this many values of one parameter. */
const ALERTS_PER_QUERY = 100;

interface Tenant {
  organization_id: string;
}

export type ProcessAt = ProcessCommandsBody['processes'][number] & Tenant;
export type HostAt = Tenant & { agent_id: string; hostname: string; alert_id?: string };

interface Sender {
  processesOf: (alerts: readonly AlertReference[]) => Promise<(AlertProcess & Tenant)[]>;
  toProcesses: (type: ProcessCommandType, processes: readonly ProcessAt[]) => Promise<void>;
  /** A host that refuses does not hold up the others. Rejects afterwards, naming it. */
  toHosts: (command: CommandBody, hosts: readonly HostAt[]) => Promise<void>;
}

export function useSender(): Sender {
  const { request, notify, navigate } = useHost();
  const { prefix } = useVariant();
  const change = useChange('command', 'agent');

  function tell(count: number): void {
    const action = { label: 'Follow', run: () => navigate(`${prefix}/agents/commands`) };
    if (count > 0)
      notify({
        kind: 'success',
        message: `${plural(count, 'command')} ${count === 1 ? 'is' : 'are'} on the way.`,
        action,
      });
  }

  return {
    async processesOf(alerts) {
      const found = [];
      for (const { organization, rows } of inBatches(alerts, ALERTS_PER_QUERY)) {
        const query = { alert_id: rows.map((alert) => alert.entity_id) };
        const processes = await request<AlertProcess[]>({
          path: `${prefix}/command/processes`,
          organization,
          query,
          quiet: true,
        });
        found.push(...processes.map((process) => ({ ...process, organization_id: organization })));
      }
      return found;
    },
    async toProcesses(command_type, processes) {
      let sent = 0;
      for (const { organization, rows } of inBatches(processes, COMMAND_LIMITS.processes)) {
        sent += (
          await change<Command[]>({
            path: `${prefix}/command/processes`,
            organization,
            body: { command_type, processes: rows },
          })
        ).length;
      }
      tell(sent);
    },
    async toHosts(command, hosts) {
      const refusals: string[] = [];
      for (const { organization_id: organization, agent_id, hostname, alert_id } of hosts) {
        await change({
          path: `${prefix}/command/${agent_id}`,
          organization,
          body: { ...command, alert_id },
          quiet: true,
        }).catch((error: unknown) => {
          if (hosts.length === 1) throw error;
          refusals.push(`${hostname}: ${toFailure(error).message}`);
        });
      }
      tell(hosts.length - refusals.length);
      if (refusals.length > 0)
        throw new Error(
          `${refusals.length} of ${plural(hosts.length, 'host')} did not take it. ${refusals.slice(0, 3).join(' ')}`,
        );
    },
  };
}
