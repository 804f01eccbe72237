/** A file names the steps of an escalation, and the server knows them by id. */
import type { DeclaredChannel } from '@redoubt/shared-contracts/configuration';
import type { EscalationStep } from '@redoubt/shared-contracts/notifications';
import type { Channel } from '../../../triage/notifications/channels';
import { ambiguousAmong, nameKey } from '../names';
import { isSame, type Fields, type Pair } from './compare';
import type { Planner } from './planner';

/** A channel under the name that it will have. `key` is its id, or a stand-in until a new one has an id. */
export interface NamedChannel {
  key: string;
  name: string;
  isRemoved: boolean;
}

/** The steps that it will have, each with a channel's key. */
export function wantedSteps(
  planner: Planner,
  { path, wanted, stored }: Pair<DeclaredChannel, Channel>,
  all: NamedChannel[],
): EscalationStep[] {
  const steps =
    wanted.escalation?.map(({ after_minutes, channel }, index) => {
      const found =
        all.find(({ key }) => key === channel) ??
        planner.find([...path, 'escalation', index, 'channel'], 'channel', channel, all);
      return { after_minutes, channel_id: found?.key ?? '' };
    }) ??
    stored?.escalation ??
    [];
  for (const [index, { channel_id }] of steps.entries()) {
    const step = all.find(({ key }) => key === channel_id);
    if (step?.isRemoved)
      planner.problem(
        [...path, 'escalation', index],
        `Pruning would remove "${step.name}", which is a step in the escalation of "${wanted.name}". List that channel, or give an escalation without it.`,
      );
  }
  return steps;
}

/** For the plan, in the file's words. Nothing if they are the same. */
export function stepDifferences(
  before: EscalationStep[],
  after: EscalationStep[],
  all: NamedChannel[],
): Fields {
  const isAmbiguous = ambiguousAmong(all, ({ name }) => nameKey(name));
  const names = new Map(all.map((each) => [each.key, isAmbiguous(each) ? each.key : each.name]));
  const declared = (steps: EscalationStep[]): object[] | null =>
    steps.length
      ? steps.map(({ after_minutes, channel_id }) => ({
          after_minutes,
          channel: names.get(channel_id),
        }))
      : null;
  const change = { field: 'escalation', before: declared(before), after: declared(after) };
  return isSame(change.before, change.after) ? [] : [change];
}
