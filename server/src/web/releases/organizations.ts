/** The organizations that a release is staged for, or has failed in. */
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { badField } from '../../core/http/api-error';

export type ChosenOrganization = Pick<Row<'organizations'>, 'id' | 'name' | 'deleted_at'>;

const COLUMNS = ['id', 'name', 'deleted_at'] as const;

/** By name. Erased ones are gone. */
export function findOrganizations(db: Queries, ids: string[]): Promise<ChosenOrganization[]> {
  const organizations = db.selectFrom('organizations').select(COLUMNS);
  return organizations.where(among('id', ids)).orderBy('name').orderBy('id').execute();
}

export function presentOrganizations(
  organizations: ChosenOrganization[],
): { entity_id: string; name: string }[] {
  return organizations
    .filter(({ deleted_at }) => !deleted_at)
    .map(({ id, name }) => ({ entity_id: id, name }));
}

const folded = (text: string): string => text.normalize().toLowerCase();

/** Each is an id, or a name in any case. An id wins, since an organization chooses its own name. */
export async function resolveOrganizations(
  db: Queries,
  given: string[],
): Promise<ChosenOrganization[]> {
  const all = await db.selectFrom('organizations').select(COLUMNS).execute();
  const byId = new Map(all.map((organization) => [organization.id, organization]));
  const byName = new Map<string, ChosenOrganization[]>();
  for (const organization of all) {
    const name = folded(organization.name);
    byName.set(name, [...(byName.get(name) ?? []), organization]);
  }
  const ids = given.map((text) => {
    const withId = byId.get(folded(text));
    const matches = withId ? [withId] : (byName.get(folded(text)) ?? []);
    const living = matches.filter(({ deleted_at }) => !deleted_at).map(({ id }) => id);
    if (living.length > 1) {
      throw badField(
        'organizations',
        `${living.length} organizations are called "${text}". Give the id of one: ${living.join(', ')}`,
      );
    }
    if (living[0]) return living[0];
    throw badField(
      'organizations',
      matches[0]
        ? `"${matches[0].name}" has been deleted`
        : `No organization has the name or id "${text}"`,
    );
  });
  return findOrganizations(db, ids);
}
