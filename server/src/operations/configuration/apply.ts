import type {
  ConfigurationPlan,
  ConfigurationProblem,
} from '@redoubt/shared-contracts/configuration';
import { CONFIGURATION_LIMITS } from '@redoubt/shared-contracts/limits';
import type { Services } from '../../core/services';
import type { KeyCaller } from '../../identity/access/callers';
import { firstOverLimit } from '../../identity/credentials/attempts';
import { counted } from '../../triage/wording';
import { parseConfiguration } from './parse';
import { planSteps, type Plan, type PlanRequest } from './plan';
import { commit, planOutdated, rehearse } from './run';
import { takeSnapshot } from './snapshot';
import { partsToCommit } from './transactions';

/** The limits that no one step can see. */
async function overLimits(
  services: Services,
  { actor }: KeyCaller,
  plan: Plan,
): Promise<ConfigurationProblem[]> {
  const steps = plan.units.flat();
  const max = CONFIGURATION_LIMITS.changes;
  if (steps.length > max) {
    const message = `This makes ${counted(steps.length, 'change')}, and one run can make ${max.toLocaleString('en')}. Apply a part of the file first.`;
    return [{ path: [], message }];
  }
  const inviting = steps.filter((step) => step.invites);
  const attempts = inviting.map(({ invites: email }) => ({
    secret: 'invitation' as const,
    email,
    address: actor.address,
  }));
  const over = await firstOverLimit(services, attempts);
  if (!over) return [];
  const message = `This invitation is one too many: the limit is ${over.limit.toLocaleString('en')} ${over.isByAddress ? 'from one machine' : 'to one person'} in 15 minutes. Add the rest later.`;
  return [{ path: inviting[over.index]?.path ?? [], message }];
}

async function planFor(
  services: Services,
  caller: KeyCaller,
  request: PlanRequest,
): Promise<Plan | Pick<Plan, 'problems'>> {
  const parsed = parseConfiguration(request.configuration);
  if ('problems' in parsed) return parsed;
  const plan = await planSteps(
    services,
    await takeSnapshot(services, caller),
    parsed.file,
    request,
  );
  const problems = plan.problems.length ? plan.problems : await overLimits(services, caller, plan);
  return problems.length ? { problems } : plan;
}

/** Signed, so that it proves a rehearsal of just these changes, and tells nothing of a secret. */
function idOf({ vault }: Services, { keyId }: KeyCaller, request: PlanRequest, plan: Plan): string {
  const { configuration, secrets } = request;
  const changes = plan.units
    .flat()
    .map(({ change: { notes, ...change }, organization }) => [
      change,
      typeof organization === 'string' && organization,
    ]);
  return vault.sign(JSON.stringify([keyId, configuration, secrets, changes]), 'configuration plan');
}

export async function planConfiguration(
  services: Services,
  caller: KeyCaller,
  request: PlanRequest,
): Promise<ConfigurationPlan> {
  const plan = await planFor(services, caller, request);
  const problems = 'units' in plan ? await rehearse(services, caller, plan) : plan.problems;
  if (problems.length || !('units' in plan)) {
    const first = problems.slice(0, CONFIGURATION_LIMITS.problems);
    return { plan_id: null, problems: first, changes: [], kept: [], transactions: 0 };
  }
  return {
    plan_id: idOf(services, caller, request, plan),
    problems,
    changes: plan.units.flat().map(({ change }) => change),
    kept: plan.kept,
    transactions: partsToCommit(services, plan).length,
  };
}

/** Plans again, and goes ahead only if that gives the plan which the caller saw. */
export async function applyConfiguration(
  services: Services,
  caller: KeyCaller,
  request: PlanRequest & { plan_id: string },
): Promise<{ changes: number }> {
  const plan = await planFor(services, caller, request);
  if (!('units' in plan) || idOf(services, caller, request, plan) !== request.plan_id)
    throw planOutdated();
  await commit(services, caller, plan);
  return { changes: plan.units.flat().length };
}
