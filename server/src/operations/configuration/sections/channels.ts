import type { DeclaredChannel } from '@redoubt/shared-contracts/configuration';
import type { ChannelBody, EscalationStep } from '@redoubt/shared-contracts/notifications';
import {
  MAX_CHANNELS,
  removeChannel,
  saveChannel,
  type Channel,
} from '../../../triage/notifications/channels';
import { channelKey } from '../declared';
import { nameKey } from '../names';
import type { Path, Step } from '../steps';
import { stepDifferences, wantedSteps, type NamedChannel } from './channel-escalation';
import { orderMoves, type Links, type Move } from './channel-order';
import { secretChanges, type SecretChanges } from './channel-secrets';
import { asSet, differences, pairUp, type Fields, type Pair } from './compare';
import type { Draft, Planner } from './planner';

const RANDOM_SECRET =
  'Its signing secret will be random, and is not shown. To verify requests, give signing_secret.';
const UNLINKED = 'It has no escalation until the channels that this depends on have been changed.';

/** What one call of `saveChannel` changes, apart from the escalation. */
type Edit = Omit<SecretChanges, 'body'> & { body: ChannelBody };
const NO_EDIT: Edit = { fields: [], body: {} };

/** A channel that the plan adds, changes or removes. */
interface Subject {
  key: string;
  name: string;
  path: Path;
  stored?: Channel;
  /** Absent for a removal. */
  wanted?: { edit: Edit; escalation: EscalationStep[]; coversAll: boolean };
  /** Those planned for it so far. */
  steps: Step[];
}

const withSets = (values: object): object =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [
      key,
      Array.isArray(value) ? asSet(value) : value,
    ]),
  );

const keyOf = ({ path, stored }: Pair<DeclaredChannel, Channel>): string =>
  stored?.id ?? `(new: ${path.join('.')})`;

const linksOf = (coversAll: boolean, escalation: EscalationStep[]): Links => ({
  coversAll,
  steps: escalation.map(({ channel_id }) => channel_id),
});

function editOf(planner: Planner, pair: Pair<DeclaredChannel, Channel>): Edit {
  const { wanted, stored } = pair;
  const { id, name, escalation, url, signing_secret, routing_key, headers, ...options } = wanted;
  const { fields, body, signingSecret } = secretChanges(planner, pair);
  const changed = differences(
    stored && withSets({ ...stored, name: stored.label }),
    withSets({ name, ...options }),
  );
  return {
    fields: [...changed, ...fields],
    body: { ...options, ...body, label: name },
    signingSecret,
  };
}

function removalOf({ id, label }: Channel): Draft {
  return {
    action: 'remove',
    kind: 'channel',
    name: label,
    path: ['channels'],
    run: ({ services, scope }) => removeChannel(services, scope, id),
  };
}

/** The earlier steps that decide whether a change of this channel is allowed. */
function needsOf(subject: Subject, all: Subject[]): Step[] {
  const leadsTo = ({ stored, wanted }: Subject, { key }: Subject): boolean =>
    [...(stored?.escalation ?? []), ...(wanted?.escalation ?? [])].some(
      ({ channel_id }) => channel_id === key,
    );
  const makesRoom = (other: Subject): boolean => !subject.stored && !other.wanted;
  return all
    .filter(
      (other) =>
        other === subject || leadsTo(subject, other) || leadsTo(other, subject) || makesRoom(other),
    )
    .flatMap(({ steps }) => steps);
}

/** What the move saves, after the moves that the channel has had before. */
function savedBy(
  action: Move['action'],
  earlier: Move[],
  { stored, wanted }: Subject,
  named: NamedChannel[],
): Edit & { escalation: EscalationStep[] } {
  const isPrepared = earlier.some((move) => move.action === 'prepare');
  const edit = (action !== 'unlink' && !isPrepared && wanted?.edit) || NO_EDIT;
  const escalation = (action === 'finish' && wanted?.escalation) || [];
  const before = (!earlier.length && stored?.escalation) || [];
  const fields: Fields = [...edit.fields, ...stepDifferences(before, escalation, named)];

  // One that is told of nothing by itself may follow incidents only while it has steps.
  const given = action === 'unlink' ? undefined : wanted?.edit.body;
  const follows = given?.follows ?? stored?.follows;
  const isIdle =
    action !== 'finish' &&
    follows === 'incidents' &&
    (given?.incident_events ?? stored?.incident_events)?.length === 0;
  const body: ChannelBody = { ...edit.body, follows: isIdle ? 'escalations' : follows };
  return { ...edit, fields, body, escalation };
}

function planMoves(
  planner: Planner,
  subjects: Subject[],
  moves: Move[],
  named: NamedChannel[],
): void {
  const byKey = new Map(subjects.map((subject) => [subject.key, subject]));
  const referenceTo = (key: string): Step | string => {
    const subject = byKey.get(key);
    return (!subject?.stored && subject?.steps[0]) || key;
  };
  for (const [index, { key, action }] of moves.entries()) {
    const subject = byKey.get(key)!;
    const { name, path, stored, wanted, steps } = subject;
    const needs = needsOf(subject, subjects);
    if (stored && !wanted && action === 'finish') {
      steps.push(planner.add({ ...removalOf(stored), needs }));
      continue;
    }
    const earlier = moves.slice(0, index).filter((move) => move.key === key);
    const { fields, body, signingSecret, escalation } = savedBy(action, earlier, subject, named);
    const isNew = !stored && !steps.length;
    const notes = [
      ...(isNew && body.kind === 'webhook' && !signingSecret ? [RANDOM_SECRET] : []),
      ...(action === 'finish' ? [] : [UNLINKED]),
    ];
    const run: Step['run'] = ({ services, scope, idOf }) => {
      const ids = {
        entity_id: isNew ? undefined : idOf(referenceTo(key)),
        escalation: escalation.map((step) => ({
          ...step,
          channel_id: idOf(referenceTo(step.channel_id)),
        })),
      };
      return saveChannel(services, scope, { ...body, ...ids }, signingSecret);
    };
    const change = { action: isNew ? 'add' : 'change', kind: 'channel', name, fields } as const;
    steps.push(planner.add({ ...change, path, needs, notes: async () => notes, run }));
  }
}

export function planChannels(planner: Planner, listed: DeclaredChannel[]): void {
  const { channels } = planner.stored;
  const { prune } = planner.shared;
  const { pairs, unlisted } = pairUp(
    planner,
    {
      key: 'channels',
      noun: 'channel',
      max: MAX_CHANNELS,
      keyOfWanted: ({ name }) => nameKey(name),
      keyOfStored: channelKey,
    },
    listed,
    channels,
  );
  // That has been reported, and finding an order for so many would take long.
  if (pairs.length > Math.max(MAX_CHANNELS, channels.length)) return;
  const named: NamedChannel[] = [
    ...pairs.map((pair) => ({ key: keyOf(pair), name: pair.wanted.name, isRemoved: false })),
    ...unlisted.map(({ id, label }) => ({ key: id, name: label, isRemoved: prune })),
  ];

  const subjects: Subject[] = [];
  for (const stored of unlisted) {
    if (!prune) planner.prune(removalOf(stored));
    else
      subjects.push({ key: stored.id, name: stored.label, path: ['channels'], stored, steps: [] });
  }
  for (const pair of pairs) {
    const { path, stored, wanted: declared } = pair;
    const wanted = {
      edit: editOf(planner, pair),
      escalation: wantedSteps(planner, pair, named),
      coversAll: declared.all_customers ?? stored?.all_customers ?? false,
    };
    const relinked = stepDifferences(stored?.escalation ?? [], wanted.escalation, named);
    if (wanted.edit.fields.length || relinked.length)
      subjects.push({ key: keyOf(pair), name: declared.name, path, stored, wanted, steps: [] });
  }

  const moves = orderMoves(
    new Map(channels.map((each) => [each.id, linksOf(each.all_customers, each.escalation)])),
    new Map(
      subjects.map(({ key, wanted }) => [
        key,
        wanted && linksOf(wanted.coversAll, wanted.escalation),
      ]),
    ),
    MAX_CHANNELS,
  );
  planMoves(planner, subjects, moves, named);
}
