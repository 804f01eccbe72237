/** An incident in plain words: what is happening, whether it spreads, and what to do next. */
import { VERDICT_LABELS } from '@redoubt/shared-contracts/alert-labels';
import type { IncidentDetails, JoinReason } from '@redoubt/shared-contracts/incidents';
import { formatDuration, plural, printable } from '@redoubt/shared-ui/workbench';
import type { HostProgress, Stage } from './progress';

/** Without news for this long, an attack is not called active. */
const RECENT_MS = 30 * 60_000;

const UNKNOWN = 'Unknown process';

function between(from: string | number, to: string | number): string {
  const milliseconds = new Date(to).getTime() - new Date(from).getTime();
  return milliseconds < 1000 ? 'less than a second' : formatDuration(milliseconds);
}

const lastHit = ({ hosts }: IncidentDetails): string =>
  hosts
    .map(({ first_event_at }) => first_event_at)
    .reduce((one, other) => (one > other ? one : other), '');

/** Two sentences. `files` is undefined until the damage is known. */
export function whatHappened(incident: IncidentDetails, files: number | undefined): string {
  const { program, account, host_count, alert_count, first_host, first_event_at, last_event_at } =
    incident;
  const who = program === UNKNOWN ? 'An unknown process' : program;
  const as = account && !program.includes(account) ? `, run as ${account},` : '';
  const where = host_count === 1 ? first_host : plural(host_count, 'host');
  const [alerts, took] = [plural(alert_count, 'alert'), between(first_event_at, last_event_at)];
  // Other programs may have done some of it, so the sentence does not give it all to this one.
  const first =
    alert_count === 1
      ? `${who}${as} ${files ? `damaged ${plural(files, 'file')}` : 'raised an alert'} on ${where}.`
      : `${alerts} on ${where} point to ${program === UNKNOWN ? 'an unknown process' : program}${as.slice(0, -1)}${files ? `, with ${plural(files, 'file')} damaged` : ''}.`;
  const second =
    host_count === 1
      ? `It lasted ${took}, and no other host has an alert that is joined to it.`
      : `It was first seen on ${first_host}, and reached the last host ${between(first_event_at, lastHit(incident))} later.`;
  return printable(`${first} ${second}`);
}

export interface Spread {
  level: 'spreading' | 'active' | 'unsure' | 'over';
  headline: string;
  detail: string;
}

export function spreadOf(incident: IncidentDetails, now: number): Spread {
  const { state, host_count, contained_host_count, last_event_at, verdict, closed_by } = incident;
  const left = host_count - contained_host_count;
  const lastSeen = `The last event was ${between(last_event_at, now)} ago.`;
  if (state === 'closed') {
    const how = verdict ? `as "${VERDICT_LABELS[verdict]}"` : 'without a verdict';
    return {
      level: 'over',
      headline: 'It is closed.',
      detail: `${closed_by} closed it ${how}. A new alert would open a new incident.`,
    };
  }
  if (left === 0)
    return { level: 'over', headline: 'No. Every known host is contained.', detail: lastSeen };
  const open = `${left} of ${plural(host_count, 'host')} ${left === 1 ? 'is' : 'are'} not contained.`;
  const newest = lastHit(incident);
  if (host_count > 1 && now - Date.parse(newest) < RECENT_MS)
    return {
      level: 'spreading',
      headline: `Yes. The latest host was hit ${between(newest, now)} ago.`,
      detail: open,
    };
  if (now - Date.parse(last_event_at) < RECENT_MS)
    return {
      level: 'active',
      headline: 'Not to new hosts, but it may still be active.',
      detail: `${lastSeen} ${open}`,
    };
  return {
    level: 'unsure',
    headline: `Nothing new for ${between(last_event_at, now)}.`,
    detail: `${open} Logs can arrive late.`,
  };
}

export interface NextStep {
  text: string;
  action?: 'contain' | 'checklist' | 'restore' | 'close' | 'report';
}

export function nextStepOf({ state }: IncidentDetails, progress: HostProgress[]): NextStep {
  const count = (step: 'contained' | 'restored', ...stages: Stage[]): number =>
    progress.filter((each) => stages.some((stage) => each[step]?.stage === stage)).length;
  const hosts = (step: 'contained' | 'restored', ...stages: Stage[]): string =>
    plural(count(step, ...stages), 'host');
  if (state === 'closed') return { text: 'Give the customer the report.', action: 'report' };
  if (count('contained', 'ready')) {
    const manual = count('contained', 'manual', 'failed');
    const rest = manual ? ` Then contain ${plural(manual, 'other')} by hand.` : '';
    return { text: `Contain ${hosts('contained', 'ready')} from here.${rest}`, action: 'contain' };
  }
  if (count('contained', 'manual', 'failed'))
    return {
      text: `Contain ${hosts('contained', 'manual', 'failed')} by hand, and tick each on the checklist.`,
      action: state === 'new' ? 'contain' : 'checklist',
    };
  if (count('contained', 'waiting'))
    return { text: `Wait for ${hosts('contained', 'waiting')} to answer.` };
  if (progress.some(({ restored }) => !restored)) return { text: 'Check the damage.' };
  if (count('restored', 'ready'))
    return {
      text: `Restore the files of ${hosts('restored', 'ready')} from their copies.`,
      action: 'restore',
    };
  if (count('restored', 'waiting'))
    return { text: `Wait for the restore on ${hosts('restored', 'waiting')}.` };
  if (count('restored', 'manual', 'failed'))
    return {
      text: `Restore ${hosts('restored', 'manual', 'failed')} from backup, and tick each on the checklist.`,
      action: 'checklist',
    };
  return { text: 'Close it with a verdict.', action: 'close' };
}

const SHARED: Record<JoinReason['kind'], string> = {
  host: 'Same host',
  account: 'Same account',
  program: 'Same program',
  ancestor: 'Same ancestor',
  client: 'Same network client',
};

export function describeReason({ kind, host_count, alert_count }: JoinReason): {
  label: string;
  reach: string;
} {
  const alerts = plural(alert_count, 'alert');
  return {
    label: SHARED[kind],
    reach: kind === 'host' ? alerts : `${alerts} on ${plural(host_count, 'host')}`,
  };
}
