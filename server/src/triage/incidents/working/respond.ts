/** Containing and restoring on all of an incident's hosts at once, and the manual ticks for the rest. */
import type {
  checklistBody,
  containBody,
  IncidentHost,
  SentCommands,
} from '@redoubt/shared-contracts/incidents';
import { sql } from 'kysely';
import type { z } from 'zod';
import { among } from '../../../core/database/queries';
import { json } from '../../../core/database/text';
import { ApiError, conflict } from '../../../core/http/api-error';
import { MINUTE } from '../../../core/time';
import { whyNotOffered } from '../../../fleet/commands/offered';
import { sendToHosts, type HostOrder } from '../../../fleet/commands/send';
import { restoreOrderFor } from '../../restores/order';
import { reviewContainment } from '../containment';
import { hostsOf, ofIncident, runningProcesses } from '../reading/hosts';
import { counted, listOf } from '../../wording';
import { acknowledge, record, requireOpen, type Change } from './change';

/** Those that a colleague has split off meanwhile are left alone. */
async function chosenHosts(
  { tx, incident, at }: Change,
  agentIds?: string[],
): Promise<IncidentHost[]> {
  const wanted = agentIds && new Set(agentIds);
  const hosts = (await hostsOf(tx, incident, at)).filter(
    (each) => wanted?.has(each.agent_id) ?? true,
  );
  if (!hosts.length)
    throw conflict(
      'hosts_not_in_incident',
      `None of those hosts is in incident #${incident.number}.`,
    );
  return hosts;
}

const leftOut = (
  { agent_id, hostname }: IncidentHost,
  reason: string,
): SentCommands['left_out'][number] => ({
  agent_id,
  hostname,
  reason,
});

export async function contain(
  change: Change,
  { agent_ids, isolate }: z.output<typeof containBody>,
): Promise<SentCommands> {
  const { services, scope, tx, incident, at } = change;
  requireOpen(incident);
  const hosts = (await chosenHosts(change, agent_ids)).filter(
    ({ contained_at, contained_by }) =>
      !contained_at || contained_by.some((by) => by !== 'harmless'),
  );
  const suspending = new Set(
    hosts.filter((host) => !host.cannot_suspend).map(({ agent_id }) => agent_id),
  );
  const suspensions = (await runningProcesses(incident).execute(tx)).rows
    .filter(({ agent_id }) => suspending.has(agent_id))
    .map(({ agent_id, alert_id, pid, start_time, name }): HostOrder => ({
      agentId: agent_id,
      alertId: alert_id,
      data: { pid, start_time, name: name ?? undefined },
    }));
  // A new isolation takes the place of the present one, so it must not cut a longer one short.
  const isLonger = (until: string | null): boolean =>
    !!until && Date.parse(until) > at.getTime() + (isolate?.minutes ?? 0) * MINUTE;
  const isolations = hosts.flatMap(({ agent_id, cannot_isolate, isolated_until }): HostOrder[] =>
    isolate && !cannot_isolate && !isLonger(isolated_until)
      ? [{ agentId: agent_id, data: isolate }]
      : [],
  );
  const left_out = hosts.flatMap((host) => {
    const cannotIsolate = isolate ? host.cannot_isolate : undefined;
    const needsIsolation = !isolate && !host.isolated_until && host.needs_isolation;
    const reason = (!host.contained_at && host.cannot_suspend) || cannotIsolate || needsIsolation;
    return reason ? leftOut(host, reason) : [];
  });

  const fresh = [
    await sendToHosts(services, tx, scope, 'suspend', suspensions),
    await sendToHosts(services, tx, scope, 'isolate', isolations),
  ];
  await acknowledge(change);
  const asked = [
    suspensions.length && `suspend ${counted(suspensions.length, 'process', 'processes')}`,
    isolations.length && `isolate ${counted(isolations.length, 'host')}`,
  ];
  if (fresh.some(Boolean))
    await record(
      change,
      'contain_sent',
      `Sent commands to ${asked.filter(Boolean).join(' and to ')}.`,
    );
  return {
    commands: { suspend: suspensions.length, isolate: isolations.length },
    host_count: new Set([...suspensions, ...isolations].map(({ agentId }) => agentId)).size,
    left_out,
  };
}

/** One command for each host, which takes in all of the incident's attacks there. */
export async function restore(change: Change, agentIds?: string[]): Promise<SentCommands> {
  const { services, scope, tx, incident } = change;
  const { organization_id, id: incident_id } = incident;
  const hosts = await chosenHosts(change, agentIds);
  const agents = await tx
    .selectFrom('agents')
    .select(['id', 'source', 'platform', 'capabilities', 'revoked_at'])
    .where('organization_id', '=', organization_id)
    .where(
      among(
        'id',
        hosts.map(({ agent_id }) => agent_id),
      ),
    )
    .execute();
  const orders: HostOrder[] = [];
  const left_out: SentCommands['left_out'] = [];
  for (const host of hosts) {
    const agent = agents.find(({ id }) => id === host.agent_id)!;
    const data =
      whyNotOffered(agent, 'restore_files') ??
      (await restoreOrderFor(tx, { organization_id, id: agent.id }, { incident_id }).catch(
        (error: unknown) => {
          if (error instanceof ApiError) return error.message;
          throw error;
        },
      ));
    if (typeof data === 'string') left_out.push(leftOut(host, data));
    else orders.push({ agentId: agent.id, data });
  }
  await acknowledge(change);
  if (await sendToHosts(services, tx, scope, 'restore_files', orders))
    await record(
      change,
      'restore_sent',
      `Sent commands to restore the files of ${counted(orders.length, 'host')}.`,
    );
  return { commands: { restore_files: orders.length }, host_count: orders.length, left_out };
}

export async function tick(
  change: Change,
  { agent_ids, step, done }: z.output<typeof checklistBody>,
): Promise<void> {
  const { scope, tx, incident, at } = change;
  if (step === 'contained') requireOpen(incident);
  const hosts = (await chosenHosts(change, agent_ids)).filter(
    ({ ticks }) => !!ticks[step] !== done,
  );
  if (!hosts.length) return;
  const ids = hosts.map(({ agent_id }) => agent_id);
  const added = json({ [step]: { at, by: scope.actor.name } });
  await tx
    .updateTable('incident_alerts')
    .set({ ticks: done ? sql`ticks || ${added}::jsonb` : sql`ticks - ${step}::text` })
    .where(ofIncident(incident))
    .where(among('agent_id', ids))
    .execute();
  await reviewContainment(tx, incident.organization_id, ids, at);
  await acknowledge(change);
  const names = listOf(hosts.map(({ hostname }) => hostname));
  await (done
    ? record(change, 'ticked', `Marked ${names} as ${step}, by hand.`)
    : record(change, 'unticked', `Took back that ${names} had been ${step}.`));
}
