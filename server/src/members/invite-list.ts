import type {
  importBody,
  ImportPreview,
  ImportResult,
  Member,
  RejectedRow,
} from '@redoubt/shared-contracts/members';
import type { z } from 'zod';
import { organizationsInReach, type Reach } from '../access/reach';
import type { Scope } from '../access/scope';
import { badField, Refusal } from '../http/refusal';
import type { Services } from '../services';
import { alreadyInvited, alreadyMember, invite } from './invite';
import { nameKey } from './pasted-entry';
import { readPastedList, type PastedList } from './pasted-list';

type Body = z.output<typeof importBody>;

const MAX_PEOPLE = 500;

const STEPS_AT_ONCE = 200;

const byLine = (one: RejectedRow, other: RejectedRow): number => one.line - other.line;

/** Lets other requests in between. */
async function inSlices<Result>(
  steps: Generator<undefined, Result>,
  nextSlice: () => Promise<void>,
): Promise<Result> {
  for (let taken = 1; ; taken++) {
    const { done, value } = steps.next();
    if (done) return value;
    if (taken % STEPS_AT_ONCE === 0) await nextSlice();
  }
}

/** A long header on each of many short rows would make the answer 500 times as large as the list. */
function forAnswer(rejected: RejectedRow[]): RejectedRow[] {
  return rejected
    .sort(byLine)
    .map((row, index, rows) =>
      index >= MAX_PEOPLE && row.header === rows[index - 1]?.header
        ? { ...row, header: undefined }
        : row,
    );
}

async function readList(
  { database: { unscoped: db }, load }: Services,
  { organization }: Scope,
  reach: Reach,
  { text, role }: Body,
): Promise<PastedList> {
  const others = new Set((await organizationsInReach(db, reach)).map(({ name }) => nameKey(name)));
  const { entity_id: id, name } = organization;
  const { people, rejected } = await load.pastedLists.take(id, () =>
    inSlices(readPastedList(text, { organization: name, others, role }), () =>
      load.slices.next(id),
    ),
  );
  if (people.length > MAX_PEOPLE) {
    throw badField(
      'text',
      `The list has ${people.length} people. Paste at most ${MAX_PEOPLE} at a time.`,
    );
  }
  if (!people.length && !rejected.length) throw badField('text', 'The list has nobody in it');

  const members = await db
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'user_id')
    .select('email')
    .where('organization_id', '=', organization.entity_id)
    .execute();
  const invited = await db
    .selectFrom('invitations')
    .select('email')
    .where('organization_id', '=', organization.entity_id)
    .execute();
  const taken = new Map([
    ...invited.map(({ email }) => [email, alreadyInvited(email)] as const),
    ...members.map(({ email }) => [email, alreadyMember(email)] as const),
  ]);
  for (const { person, place } of people) {
    const reason = taken.get(person.email);
    if (reason) rejected.push({ ...place, reason });
  }
  return {
    people: people.filter(({ person }) => !taken.has(person.email)),
    rejected,
  };
}

export async function previewList(
  services: Services,
  scope: Scope,
  reach: Reach,
  body: Body,
): Promise<ImportPreview> {
  const { people, rejected } = await readList(services, scope, reach, body);
  return {
    people: people.map(({ person, place }) => ({ ...person, line: place.line })),
    rejected: forAnswer(rejected),
  };
}

/** Each person has a transaction of their own, so that a long list holds nothing else up. */
export async function inviteList(
  services: Services,
  scope: Scope,
  reach: Reach,
  body: Body,
): Promise<ImportResult> {
  const { people, rejected } = await readList(services, scope, reach, body);
  const invited: Member[] = [];
  for (const { person, place } of people) {
    try {
      invited.push(await invite(services, scope, person));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      rejected.push({ ...place, reason: error.message.replace(/^email: /, '') });
    }
  }
  return { invited, rejected: forAnswer(rejected) };
}
