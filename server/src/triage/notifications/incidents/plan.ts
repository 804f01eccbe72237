/** Decides what each channel is told of one incident now, escalation included. It reads and writes nothing. */
import type { Told } from '../../../core/database/tables/notifications';
import { MINUTE } from '../../../core/time';
import type { IncidentRow } from '../../incidents/store';
import type { Channel } from '../channels';
import { progressOf, toldSoFar, type Progress } from './changes';
import { isChosen, takesUp } from './topics';

export interface Follower extends Progress {
  channel: Channel;
  escalateAt?: number;
}

export interface Plan {
  followers: Follower[];
  /** For the incident's history. They name no channel, since a provider's are not its clients' to see. */
  escalations: string[];
}

/** A step whose channel is paused or gone costs no time: the next is taken at once. */
function escalate(
  plan: Plan,
  from: Follower,
  incident: IncidentRow,
  channels: Channel[],
  now: number,
): void {
  const { steps, since_ms } = from.told.escalation ?? { steps: 0, since_ms: now };
  from.told.escalation = { steps, since_ms };
  const left = from.channel.escalation.slice(steps);
  if (!left[0]) return;
  from.escalateAt = since_ms + left[0].after_minutes * MINUTE;
  if (from.escalateAt > now) return;

  from.escalateAt = undefined;
  for (const [index, { channel_id }] of left.entries()) {
    const step = steps + index + 1;
    from.told.escalation = { steps: step, since_ms: now };
    const channel = channels.find(({ id }) => id === channel_id);
    if (!channel) {
      plan.escalations.push(
        `Step ${step} of its escalation was skipped: that channel is not in use.`,
      );
      continue;
    }
    let to = plan.followers.find((each) => each.channel === channel);
    if (!to) {
      to = { channel, ...progressOf(toldSoFar(incident, now), incident, channel, now) };
      plan.followers.push(to);
    }
    if (!to.changes.some(({ type }) => type === 'escalated')) {
      to.changes.push({ type: 'escalated', escalation_step: step });
      plan.escalations.push(`Nobody had acknowledged it, so it was escalated (step ${step}).`);
    }
    const next = left[index + 1];
    from.escalateAt = next && now + next.after_minutes * MINUTE;
    return;
  }
}

/** `channels` are those in use for the incident's organization, and `told` is by their ids. */
export function planFor(
  incident: IncidentRow,
  channels: Channel[],
  told: Map<string, Told>,
  now: number,
): Plan {
  const followers = channels.flatMap((channel): Follower[] => {
    const earlier = told.get(channel.id);
    const isFollowing = earlier && earlier.state !== 'ended';
    if (!isFollowing && !takesUp(channel, incident)) return [];
    const { changes, ...progress } = progressOf(earlier, incident, channel, now);
    return [
      { ...progress, channel, changes: changes.filter(({ type }) => isChosen(channel, type)) },
    ];
  });
  const plan = { followers: [...followers], escalations: [] };
  for (const follower of followers) {
    if (incident.state === 'new' && takesUp(follower.channel, incident))
      escalate(plan, follower, incident, channels, now);
    else follower.told.escalation = undefined;
  }
  return plan;
}
