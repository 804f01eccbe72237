/** What editing a group, a rule and an interpreter have in common. */
import { audit, type Actor, type AuditEntry } from '../../core/audit/audit';
import { editedMeanwhile } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import type { Edited } from '../../core/database/tables/policies';
import { badField, conflict, notFound, type ApiError } from '../../core/http/api-error';

const MAX_NAMED = 10;

export interface Editor {
  actor: Actor;
  at: Date;
}

export function findAmong<Entity extends Edited>(all: Entity[], id: string, noun: string): Entity {
  const found = all.find((each) => each.id === id);
  if (!found) throw notFound(`The ${noun}`);
  return found;
}

export function refuseIfEdited({ name, revision, updated_by }: Edited, seen?: number): void {
  if (seen === undefined || seen === revision) return;
  throw editedMeanwhile(updated_by, name);
}

export function refuseSameName(all: Edited[], { id, name }: Edited, noun: string): void {
  const other = all.find(
    (each) => each.id !== id && each.name.toLowerCase() === name.toLowerCase(),
  );
  if (other) throw badField('name', `Another ${noun} has this name`);
}

export function inUse(name: string, rules: string[]): ApiError {
  const more = rules.length > MAX_NAMED ? `, and ${rules.length - MAX_NAMED} more` : '';
  const which = rules.length === 1 ? 'the rule' : 'the rules';
  return conflict(
    'in_use',
    `"${name}" is used by ${which} ${rules.slice(0, MAX_NAMED).join(', ')}${more}`,
  );
}

export function stamp({ actor, at }: Editor, revision = 0): Omit<Edited, 'id' | 'name'> {
  return { revision: revision + 1, updated_by: actor.name, updated_at: at };
}

/** The fields that say what an entity is, as the audit trail shows them. */
export function auditedFieldsOf(entity: Edited & { organization_id?: string }): object {
  const { id, organization_id, revision, updated_by, updated_at, ...fields } = entity;
  return fields;
}

export type EditedKind = 'host_group' | 'script_policy' | 'interpreter';

export function entryForEdit(
  editor: Editor,
  kind: EditedKind,
  { before, after }: { before?: Edited; after?: Edited },
): AuditEntry {
  return {
    ...editor,
    action: `${kind}.${before && after ? 'changed' : before ? 'removed' : 'added'}`,
    targetId: (before ?? after)?.id,
    before: before && auditedFieldsOf(before),
    after: after && auditedFieldsOf(after),
  };
}

export function auditEdit(
  tx: Queries,
  organizationId: string | null,
  editor: Editor,
  kind: EditedKind,
  versions: { before?: Edited; after?: Edited },
): Promise<void> {
  return audit(tx, organizationId, entryForEdit(editor, kind, versions));
}

export function presentEdited<Entity extends Edited>(
  entity: Entity,
): Omit<Entity, 'updated_at'> & { entity_id: string; updated_at: string } {
  return { ...entity, entity_id: entity.id, updated_at: entity.updated_at.toISOString() };
}
