import type {
  importBody,
  ImportPreview,
  ImportResult,
  Member,
  RejectedRow,
} from '@redoubt/shared-contracts/members';
import type { z } from 'zod';
import { ApiError, badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import {
  accessibleOrganizations,
  type OrganizationAccess,
} from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { ADMIN_NOT_LIMITED, readLimit } from '../organizations/customer-limit';
import { alreadyInvited, alreadyMember, invite } from './invite';
import { nameKey } from './pasted-entry';
import { readPastedList, type PastedList } from './pasted-list';

type Body = z.output<typeof importBody>;

const MAX_PEOPLE = 500;

const byLine = (one: RejectedRow, other: RejectedRow): number => one.line - other.line;

async function readInSlices(
  { load }: Services,
  organizationId: string,
  steps: Iterable<PastedList>,
): Promise<PastedList> {
  let list: PastedList = { people: [], rejected: [] };
  for await (const soFar of load.slices.each(organizationId, steps)) list = soFar;
  return list;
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
  services: Services,
  scope: Scope,
  access: OrganizationAccess,
  { text, role, customers }: Body,
): Promise<PastedList> {
  const db = services.database.unscoped;
  const { organization } = scope;
  await readLimit(db, scope, undefined, customers ?? null);
  const others = new Set(
    (await accessibleOrganizations(db, access)).map(({ name }) => nameKey(name)),
  );
  const { entity_id: id, name } = organization;
  const steps = readPastedList(text, { organization: name, others, role });
  const { people, rejected } = await services.load.pastedLists.run(id, () =>
    readInSlices(services, id, steps),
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
  for (const { person } of people) {
    if (customers && person.role === 'admin' && !taken.has(person.email))
      taken.set(person.email, ADMIN_NOT_LIMITED);
  }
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
  access: OrganizationAccess,
  body: Body,
): Promise<ImportPreview> {
  const { people, rejected } = await readList(services, scope, access, body);
  return {
    people: people.map(({ person, place }) => ({ ...person, line: place.line })),
    rejected: forAnswer(rejected),
  };
}

/** Each person has a transaction of their own, so that a long list holds nothing else up. */
export async function inviteList(
  services: Services,
  scope: Scope,
  access: OrganizationAccess,
  body: Body,
): Promise<ImportResult> {
  const { people, rejected } = await readList(services, scope, access, body);
  const invited: Member[] = [];
  for (const { person, place } of people) {
    try {
      invited.push(await invite(services, scope, { ...person, customers: body.customers }));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      rejected.push({ ...place, reason: error.message.replace(/^email: /, '') });
    }
  }
  return { invited, rejected: forAnswer(rejected) };
}
