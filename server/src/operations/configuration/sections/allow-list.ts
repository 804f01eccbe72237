import type { DeclaredEntry } from '@redoubt/shared-contracts/configuration';
import { CONDITIONS } from '../../../core/database/tables/allow-list';
import type { Services } from '../../../core/services';
import { isoOrNull, storableTime } from '../../../core/time';
import type { Entry } from '../../../policy/allow-rules/rules';
import { closeCovered, removeEntry, saveEntry } from '../../../triage/allow-list/changes';
import { defaultName, readConditions, readHash } from '../../../triage/allow-list/conditions';
import { findEntry, LIMITS } from '../../../triage/allow-list/draft';
import { allowListScopeOf, type AllowListScope } from '../../../triage/allow-list/scope';
import { DEFAULT_VARIANT, entryKey, visibleEntries } from '../declared';
import type { Step, StepContext } from '../steps';
import { asSet, differences, pairUp, type Pair } from './compare';
import type { Planner } from './planner';

function listScopeOf({ services, scope, access }: StepContext): Promise<AllowListScope> {
  return allowListScopeOf(services, { ...scope, variant: DEFAULT_VARIANT }, access);
}

/** It may have very many alerts to close, and so has short transactions of its own. */
async function closeAlerts(
  services: Services,
  listScope: AllowListScope,
  id: string,
): Promise<void> {
  const entry = await services.database.scoped(listScope.withCustomers, (tx) =>
    findEntry(tx, listScope, id),
  );
  await closeCovered(services, listScope, entry);
}

function planEntry(planner: Planner, { path, wanted, stored }: Pair<DeclaredEntry, Entry>): void {
  const { id, further_hashes, ...body } = wanted;
  const isAsStored = stored && entryKey(stored) === entryKey(wanted);
  const source = isAsStored ? stored : readConditions(body, DEFAULT_VARIANT);
  const conditions = Object.fromEntries(
    ['variant' as const, ...CONDITIONS].map((name) => [name, source[name]]),
  );
  const name = wanted.name || stored?.name || defaultName(source);
  const terms = {
    ...conditions,
    name,
    hidden: wanted.hidden,
    all_customers: wanted.all_customers,
    reason: wanted.reason ?? null,
    expires_at: wanted.expires_at ? storableTime(wanted.expires_at).toISOString() : null,
  };
  const edits = differences(
    stored && { ...stored, expires_at: isoOrNull(stored.expires_at) },
    terms,
  );

  const children = stored?.children ?? [];
  const hashes = asSet(
    (further_hashes ?? []).flatMap(
      (typed, index) =>
        planner.attempt([...path, 'further_hashes', index], () => readHash('sha256', typed)) ?? [],
    ),
  ).filter((hash) => hash !== source.sha256);
  const added = hashes.filter((hash) => !children.some(({ sha256 }) => sha256 === hash));
  const dropped = further_hashes ? children.filter(({ sha256 }) => !hashes.includes(sha256)) : [];
  const owner = { kind: 'allow_entry', name, path } as const;

  let dropping: Step | undefined;
  if (dropped.length) {
    dropping = planner.prune({
      ...owner,
      action: 'change',
      fields: [
        { field: 'further_hashes', before: dropped.map(({ sha256 }) => sha256), after: null },
      ],
      async run(context) {
        const listScope = await listScopeOf(context);
        for (const child of dropped)
          await removeEntry(context.services, listScope, child.entity_id);
      },
    });
  }
  if (!edits.length && !added.length) return;
  planner.add({
    ...owner,
    action: stored ? 'change' : 'add',
    needs: [dropping],
    fields: [...edits, ...differences({}, { further_hashes: added })],
    async run(context) {
      const listScope = await listScopeOf(context);
      const request = { ...terms, entity_id: stored?.id, closes: [] };
      const parentId =
        stored && !edits.length
          ? stored.id
          : (await saveEntry(context.services, listScope, request)).entity_id;
      for (const sha256 of added)
        await saveEntry(context.services, listScope, {
          ...request,
          reason: null,
          parentId,
          sha256,
        });
      context.afterwards((services) => closeAlerts(services, listScope, parentId));
    },
  });
}

export function planAllowList(planner: Planner, listed: DeclaredEntry[]): void {
  const all = visibleEntries(planner.shared.snapshot, planner.stored);
  const storedKeys = new Set(all.map(entryKey));
  const { pairs, unlisted } = pairUp(
    planner,
    {
      key: 'allow_list',
      noun: 'entry',
      max: LIMITS.entries,
      identity: 'set of conditions',
      keyOfStored: entryKey,
      // What is exactly as stored is not read again as if it had been pasted.
      keyOfWanted: (wanted, path) =>
        storedKeys.has(entryKey(wanted))
          ? entryKey(wanted)
          : planner.attempt(path, () =>
              entryKey({ ...wanted, ...readConditions(wanted, DEFAULT_VARIANT) }),
            ),
    },
    listed,
    all,
  );
  for (const { id, name } of unlisted) {
    planner.prune({
      action: 'remove',
      kind: 'allow_entry',
      name,
      path: ['allow_list'],
      run: async (context) => removeEntry(context.services, await listScopeOf(context), id),
    });
  }
  for (const pair of pairs) planEntry(planner, pair);
}
