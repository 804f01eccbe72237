import type { Configuration, DeclaredSettings } from '@redoubt/shared-contracts/configuration';
import type { SettingName, Settings } from '@redoubt/shared-contracts/settings';
import { changeSettings, hasMode, type Changes } from '../../../policy/settings/changes';
import type { Path } from '../steps';
import { asSet, isSame, type Fields } from './compare';
import type { Planner } from './planner';

interface LayerPlan {
  changes: Changes;
  fields: Fields;
}

function fieldsOf(stored: Partial<Settings>, changes: Changes): Fields {
  return Object.entries(changes).map(([field, after]) => ({
    field,
    before: stored[field as SettingName] ?? null,
    after,
  }));
}

/**
 * Pruning resets the settings that the file leaves out, except the alert-only modes: a new customer
 * is given those so that it stops nothing unseen, and only a file that names one ends that.
 */
export function planLayer(
  planner: Planner,
  owner: { kind: 'settings' | 'customer_defaults' | 'host_group'; name: string },
  stored: Partial<Settings>,
  wanted: DeclaredSettings | undefined,
): LayerPlan {
  if (!wanted) return { changes: {}, fields: [] };
  const unlisted = (Object.keys(stored) as SettingName[]).filter(
    (key) => !(key in wanted) && !hasMode([key]),
  );
  const resets: Changes = Object.fromEntries(unlisted.map((key) => [key, null]));
  const { prune, kept } = planner.shared;
  if (!prune && unlisted.length)
    kept.push({
      ...owner,
      action: 'change',
      organization: planner.name,
      fields: fieldsOf(stored, resets),
      notes: [],
    });
  const changes: Changes = Object.fromEntries(
    Object.entries({ ...(prune && resets), ...wanted }).filter(
      ([key, value]) => !isSame(value, stored[key as SettingName] ?? null),
    ),
  );
  return { changes, fields: fieldsOf(stored, changes) };
}

export function planSettings(planner: Planner, wanted: DeclaredSettings | undefined): void {
  const owner = { kind: 'settings', name: '' } as const;
  const { settings } = planner.stored.policy;
  // A new customer may be given modes of its own as it is made, so there even a null has work to do.
  const isNew = typeof planner.organization !== 'string';
  const changes = isNew ? { ...wanted } : planLayer(planner, owner, settings, wanted).changes;
  if (!Object.keys(changes).length) return;
  const path: Path = ['settings'];
  planner.add({
    ...owner,
    action: 'change',
    fields: fieldsOf(settings, changes),
    path,
    needs: [planner.shared.relocking],
    run: ({ services, scope }) =>
      changeSettings(services, scope, { layer: 'organization', settings: changes, locks: {} }),
  });
}

export function planCustomerDefaults(
  planner: Planner,
  wanted: NonNullable<Configuration['customer_defaults']>,
): void {
  const owner = { kind: 'customer_defaults', name: '' } as const;
  const { client_settings, locked } = planner.stored.policy;
  const { changes, fields } = planLayer(planner, owner, client_settings, wanted.settings);
  const [before, after] = [asSet(locked), asSet(wanted.locked ?? locked)];
  const relocks = !isSame(before, after);
  if (relocks) fields.push({ field: 'locked', before, after });
  if (!fields.length) return;

  const locks = Object.fromEntries([...before, ...after].map((key) => [key, after.includes(key)]));
  const step = planner.add({
    ...owner,
    action: 'change',
    fields,
    path: ['customer_defaults'],
    run: ({ services, scope }) =>
      changeSettings(services, scope, { layer: 'provider', settings: changes, locks }),
  });
  if (relocks) planner.shared.relocking = step;
}
