/** What the timeline shows for each host. The picture and its list are both made from this. */
import type { IncidentDetails, IncidentResponse } from '@redoubt/shared-contracts/incidents';
import { COMMAND_NAMES, COMMAND_STATES } from '@redoubt/shared-screens/fleet';
import { printable } from '@redoubt/shared-ui/workbench';

export interface Mark {
  kind: 'alert' | 'lead-up' | 'response' | 'unfinished';
  /** Epoch milliseconds. */
  from: number;
  to: number;
  text: string;
}

export interface Lane {
  id: string;
  hostname: string;
  /** The badges after its name. */
  notes: string[];
  isFirst: boolean;
  hasAccount: boolean;
  marks: Mark[];
}

/** Without its domain, as the server compares accounts. */
const nameOf = (account: string): string => account.toLowerCase().replace(/^.*\\|@.*$/g, '');

function at(time: string, kind: Mark['kind'], text: string): Mark {
  return { kind, from: Date.parse(time), to: Date.parse(time), text: printable(text) };
}

function markOf({ command_type, state, actor_name, at: time, result }: IncidentResponse): Mark {
  const who = actor_name ? `sent by ${actor_name}` : 'by the agent itself';
  const outcome = result ?? `${COMMAND_STATES[state].label}.`;
  return at(
    time,
    state === 'done' ? 'response' : 'unfinished',
    `${COMMAND_NAMES[command_type]}, ${who}: ${outcome}`,
  );
}

/** The hosts in the order in which they were hit, and then those that have only a lead-up. */
export function lanesOf({ hosts, responses, lead_up, account }: IncidentDetails): Lane[] {
  const isAccount = (user = ''): boolean => !!account && nameOf(user) === nameOf(account);
  const lanes = new Map<string, Lane>();
  for (const [index, host] of hosts.entries()) {
    const { agent_id: id, hostname, alerts, ticks, accounts, is_clock_wrong } = host;
    const marks = alerts.map(({ severity, dismissed, first_event_at, last_event_at }) => ({
      ...at(first_event_at, 'alert', `Alert, ${severity}${dismissed ? ', dismissed' : ''}`),
      to: Date.parse(last_event_at),
    }));
    for (const step of ['contained', 'restored'] as const) {
      const tick = ticks[step];
      if (tick) marks.push(at(tick.at, 'response', `Ticked as ${step} by ${tick.by}`));
    }
    lanes.set(id, {
      id,
      hostname: printable(hostname),
      notes: is_clock_wrong ? ['wrong clock'] : [],
      isFirst: index === 0 && hosts.length > 1,
      hasAccount: accounts.some(isAccount),
      marks,
    });
  }
  for (const response of responses) lanes.get(response.agent_id)?.marks.push(markOf(response));
  for (const { agent_id: id, hostname, at: time, rule, process } of lead_up) {
    const lane = lanes.get(id) ?? {
      id,
      hostname: printable(hostname),
      notes: ['no alert'],
      isFirst: false,
      hasAccount: false,
      marks: [],
    };
    lane.hasAccount ||= isAccount(process.user);
    lane.marks.push(
      at(time, 'lead-up', `${rule.title}: ${process.command_line ?? process.name ?? ''}`),
    );
    lanes.set(id, lane);
  }
  return [...lanes.values()];
}

/** Oldest first. */
export function entriesOf(lanes: Lane[]): (Mark & { hostname: string })[] {
  return lanes
    .flatMap(({ hostname, marks }) => marks.map((mark) => ({ ...mark, hostname })))
    .sort((one, other) => one.from - other.from);
}
