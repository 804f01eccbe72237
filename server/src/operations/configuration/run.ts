/** Runs a plan's steps: as a rehearsal that is rolled back, or for good. */
import type { ConfigurationProblem } from '@redoubt/shared-contracts/configuration';
import { asOwner } from '../../core/database/database';
import { joinedTo } from '../../core/database/joined';
import { among } from '../../core/database/queries';
import { FairSemaphore } from '../../core/fair-semaphore';
import { ApiError, conflict } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { lockAdminRights } from '../../identity/access/admin-rights-lock';
import type { KeyCaller } from '../../identity/access/callers';
import { lockOrganization } from '../../identity/access/organization-lock';
import { resolveScope, type Scope } from '../../identity/access/scope';
import { revise } from '../../policy/editing/revision';
import { nameKey } from './names';
import type { Plan } from './plan';
import { isSame } from './sections/compare';
import { customersOf, readStates, type OrganizationState } from './state';
import { problemAt, type Reference, type Step, type StepContext } from './steps';
import { partsToCommit, shortParts } from './transactions';

type LaterWork = Parameters<StepContext['afterwards']>[0];

/** Ends a rehearsal's transaction. */
class RolledBack extends Error {}

export function planOutdated(): ApiError {
  return conflict('plan_outdated', 'Someone else changed the configuration meanwhile');
}

class Run {
  readonly later: LaterWork[] = [];
  private readonly made = new Map<Step, string>();
  private scope?: Scope;
  /** Each organization as the next steps expect to find it. */
  private readonly expected: Map<string, OrganizationState>;

  constructor(
    private readonly services: Services,
    private readonly caller: KeyCaller,
    { snapshot: { own, customers } }: Plan,
  ) {
    this.expected = new Map([own, ...customers].map((state) => [state.id, state]));
  }

  /** Holds the steps' organizations, which must be as they were planned from. `work` gets services that join the transaction. */
  inTransaction(steps: Step[], work: (joined: Services) => Promise<void>): Promise<void> {
    const { services, caller } = this;
    const { database, load } = services;
    return database.scoped([caller.organizationId], (tx) =>
      asOwner(tx, async () => {
        // With the usual semaphore, an invitation could wait for a sign-in that waits for this transaction.
        const joined = {
          ...services,
          database: joinedTo(database, tx),
          load: { ...load, attempts: new FairSemaphore(1) },
        };
        const scope = await resolveScope(tx, caller, { role: 'admin' });
        await lockAdminRights(tx, scope, steps.some((step) => step.revokes) ? 'revoke' : 'set up');
        // Also where only customers change: it serializes runs, and the making of customers.
        await lockOrganization(tx, caller.organizationId);
        await this.holdUnchanged(joined, steps);
        await work(joined);
      }),
    );
  }

  async perform(joined: Services, step: Step, isRehearsal = false): Promise<void> {
    const organizationId = this.idOf(step.organization);
    if (this.scope?.organization.entity_id !== organizationId)
      this.scope = await resolveScope(joined.database.unscoped, this.caller, {
        role: 'admin',
        organizationId,
      });
    const context: StepContext = {
      services: joined,
      scope: this.scope,
      access: this.caller.access,
      idOf: (reference) => this.idOf(reference),
      afterwards: (work) => this.later.push(work),
    };
    if (isRehearsal && step.notes) step.change.notes = await step.notes(context);
    const result = await step.run(context);
    if (result) this.made.set(step, result.entity_id);
    // The scope has the organization's name, which an invitation's mail shows.
    if (step.change.kind === 'customer') this.scope = undefined;
  }

  /** For the transactions that follow. */
  async remember(joined: Services, steps: Step[]): Promise<void> {
    for (const state of await readStates(joined, this.organizationsOf(steps)))
      this.expected.set(state.id, state);
  }

  private idOf(reference: Reference): string {
    const id = typeof reference === 'string' ? reference : this.made.get(reference);
    if (!id) throw new Error('A step ran before one that it needs');
    return id;
  }

  /** Of those that exist by now. */
  private organizationsOf(steps: Step[]): string[] {
    const ids = steps.flatMap((step) => {
      const reference =
        step.change.kind === 'customer' && step.change.action === 'add' ? step : step.organization;
      return typeof reference === 'string' ? reference : (this.made.get(reference) ?? []);
    });
    return [...new Set(ids)];
  }

  private async holdUnchanged(joined: Services, steps: Step[]): Promise<void> {
    const tx = joined.database.unscoped;
    const ids = this.organizationsOf(steps);
    await tx
      .selectFrom('organizations')
      .select('id')
      .where(among('id', ids))
      .forNoKeyUpdate()
      .execute();
    for (const id of ids) if (this.expected.has(id)) await revise(tx, id);
    await tx
      .selectFrom('notification_channels')
      .select('id')
      .where(among('organization_id', ids))
      .forNoKeyUpdate()
      .execute();
    const states = await readStates(joined, ids);
    const isAsExpected =
      states.length === ids.length &&
      states.every((state) => isSame(state, this.expected.get(state.id)));
    if (!isAsExpected) throw planOutdated();

    const claimed = new Set(steps.flatMap(({ claims }) => (claims ? nameKey(claims) : [])));
    if (!claimed.size) return;
    const customers = await customersOf(tx, this.caller.organizationId);
    // The plan knew the others' names, and may be about to change them.
    const isNew = ({ id, name }: { id: string; name: string }): boolean =>
      this.expected.get(id)?.name !== name;
    if (
      customers.some((each) => !each.deleted_at && claimed.has(nameKey(each.name)) && isNew(each))
    )
      throw planOutdated();
  }
}

/** With all that they need, in the plan's order. */
function withNeeds(steps: Step[], all: Step[]): Step[] {
  const needed = new Set(steps);
  for (const step of needed) for (const need of step.needs) needed.add(need);
  return all.filter((step) => needed.has(step));
}

/** Tries every step in short transactions that are rolled back, and resolves to all that was refused. */
export async function rehearse(
  services: Services,
  caller: KeyCaller,
  plan: Plan,
): Promise<ConfigurationProblem[]> {
  const problems: ConfigurationProblem[] = [];
  const failed = new Set<Step>();
  const all = plan.units.flat();

  for (const part of shortParts(plan)) {
    services.stopping.throwIfAborted();
    const run = new Run(services, caller, plan);
    const steps = withNeeds(part, all);
    const tryAll = async (joined: Services): Promise<never> => {
      for (const step of steps) {
        if (step.needs.some((need) => failed.has(need))) failed.add(step);
        if (failed.has(step)) continue;
        await run.perform(joined, step, true).catch((error: unknown) => {
          if (!(error instanceof ApiError)) throw error;
          failed.add(step);
          problems.push(problemAt(step.path, error));
        });
      }
      throw new RolledBack();
    };
    await run.inTransaction(steps, tryAll).catch((error: unknown) => {
      if (!(error instanceof RolledBack)) throw error;
    });
  }
  return problems;
}

/** Says how much stays, if a later part fails. */
function stopped({ log }: Services, error: unknown, done: number, all: number): unknown {
  if (!done) return error;
  if (!(error instanceof ApiError))
    log.error({ err: error }, 'A configuration was applied in part');
  const cause = error instanceof ApiError ? error.message : 'The server failed, or is stopping';
  return conflict(
    'partly_applied',
    `${cause.replace(/\.$/, '')}. The first ${done} of ${all} changes were applied`,
  );
}

export async function commit(services: Services, caller: KeyCaller, plan: Plan): Promise<void> {
  const run = new Run(services, caller, plan);
  const parts = partsToCommit(services, plan);
  let done = 0;
  for (const part of parts) {
    try {
      services.stopping.throwIfAborted();
      await run.inTransaction(part, async (joined) => {
        for (const step of part) await run.perform(joined, step);
        if (part !== parts.at(-1)) await run.remember(joined, part);
      });
    } catch (error) {
      throw stopped(services, error, done, parts.flat().length);
    }
    done += part.length;
    for (const work of run.later.splice(0)) {
      // The change is committed, so the answer must not say that it failed.
      await work(services).catch((err: unknown) => {
        services.log.warn({ err }, 'Alerts that a new allow-list entry covers could not be closed');
      });
    }
  }
}
