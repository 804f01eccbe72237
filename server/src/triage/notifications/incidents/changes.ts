/** Compares an incident with what a channel was last told of it. It reads and writes nothing. */
import { responseStep, type ResponseStep } from '@redoubt/shared-contracts/incidents';
import type { Gathering, IncidentChange, Told } from '../../../core/database/tables/notifications';
import { MINUTE, SECOND } from '../../../core/time';
import type { IncidentRow } from '../../incidents/store';
import type { Channel } from '../channels';
import { rank } from '../items';
import { isChosen } from './topics';

/** With the 5 s of the timer, spread is told within 30 s. */
const GATHER = 20 * SECOND;

/** After this many in a row, spread waits for the channel's pause, unless the hosts have doubled. */
const PROMPT_MESSAGES = 5;

export interface Progress {
  told: Told;
  changes: IncidentChange[];
  /** The times at which there may be more to tell, although the incident stays as it is. */
  due: number[];
}

function runningTargets(incident: IncidentRow): { target: ResponseStep; dueAt: number }[] {
  const reached = { acknowledge: incident.acknowledged_at, contain: incident.contained_at };
  return responseStep.options
    .filter((target) => !reached[target])
    .map((target) => ({ target, dueAt: incident[`${target}_due_at`].getTime() }));
}

/** For a channel whose first message shows the incident as it is. */
export function toldSoFar(incident: IncidentRow, now: number): Told {
  const { severity, host_count, contained_at } = incident;
  const missed = runningTargets(incident).filter(({ dueAt }) => dueAt <= now);
  return {
    state: 'new',
    severity,
    host_count,
    is_contained: !!contained_at,
    missed: missed.map(({ target }) => target),
  };
}

function followState({ told, changes }: Progress, { state, severity }: IncidentRow): void {
  const asksAgain = told.state === 'acknowledged' && state === 'new';
  if (asksAgain || rank(severity) > rank(told.severity)) changes.push({ type: 'raised' });
  if (told.state === 'new' && state !== 'new') changes.push({ type: 'acknowledged' });
  told.state = state === 'new' ? 'new' : 'acknowledged';
  told.severity = severity;
}

/** The count starts again after a whole pause without worse news. */
function gathering(last: Gathering | undefined, pause: number, now: number): Gathering {
  if (last?.is_open) return last;
  const earlier = last && now < last.since_ms + pause ? last : { count: 0, told_ms: 0 };
  return { ...earlier, is_open: true, since_ms: now };
}

/** Worse news is gathered, since an outbreak brings it in a stream. Containment is told at once. */
function followHosts(
  { told, changes, due }: Progress,
  { host_count, contained_at }: IncidentRow,
  channel: Channel,
  now: number,
): void {
  const new_host_count = host_count - told.host_count;
  const becameContained = !told.is_contained && !!contained_at;
  const becameUncontained = told.is_contained && !contained_at;

  if (new_host_count > 0 || becameUncontained) {
    const pause = channel.digest_minutes * MINUTE;
    told.gathering = gathering(told.gathering, pause, now);
    const { since_ms, count, told_ms } = told.gathering;
    const isPrompt = count < PROMPT_MESSAGES || host_count >= 2 * told.host_count;
    const dueAt = Math.max(since_ms + GATHER, isPrompt ? 0 : told_ms + pause);
    if (dueAt > now && !becameContained) return void due.push(dueAt);

    const isSpreadTold = new_host_count > 0 && isChosen(channel, 'spreading');
    if (isSpreadTold) changes.push({ type: 'spreading', new_host_count });
    else if (becameUncontained) changes.push({ type: 'uncontained' });
    told.gathering = { is_open: false, since_ms: now, count: count + 1, told_ms: now };
  }
  if (becameContained) changes.push({ type: 'contained' });
  told.gathering &&= { ...told.gathering, is_open: false };
  told.host_count = host_count;
  told.is_contained = !!contained_at;
}

function followTargets({ told, changes, due }: Progress, incident: IncidentRow, now: number): void {
  for (const { target, dueAt } of runningTargets(incident)) {
    if (told.missed.includes(target)) continue;
    if (dueAt > now) due.push(dueAt);
    else {
      changes.push({ type: 'target_missed', target });
      told.missed = [...told.missed, target];
    }
  }
}

/** `earlier` is missing if the channel has not heard of the incident, which must then be open. */
export function progressOf(
  earlier: Told | undefined,
  incident: IncidentRow,
  channel: Channel,
  now: number,
): Progress {
  const { state } = incident;
  if (earlier && (state === 'closed' || state === 'merged')) {
    const told: Told = { ...earlier, state: 'ended' };
    return { told, changes: earlier.state === 'ended' ? [] : [{ type: state }], due: [] };
  }
  const progress: Progress =
    earlier && earlier.state !== 'ended'
      ? { told: { ...earlier }, changes: [], due: [] }
      : {
          told: { ...toldSoFar(incident, now), is_contained: false, missed: earlier?.missed ?? [] },
          changes: [{ type: earlier ? 'reopened' : 'opened' }],
          due: [],
        };
  followState(progress, incident);
  followHosts(progress, incident, channel, now);
  followTargets(progress, incident, now);
  return progress;
}
