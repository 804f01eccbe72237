/** How a plan is divided among transactions. */
import { CONFIGURATION_LIMITS } from '@redoubt/shared-contracts/limits';
import { batchesOf } from '../../core/database/short-transactions';
import type { Services } from '../../core/services';
import type { Plan } from './plan';
import type { Step } from './steps';

/** In one short transaction. */
const PART_WEIGHT = 30;
/** A provider's change may write an audit entry in each customer. So many of those take as long as a change. */
const CUSTOMERS_PER_CHANGE = 50;

function weigher({ snapshot: { own, customers } }: Plan): (steps: Step[]) => number {
  const shareable = ['customer_defaults', 'host_group', 'rule', 'allow_entry'];
  const weightOf = ({ organization, change }: Step): number =>
    organization === own.id && shareable.includes(change.kind)
      ? 1 + Math.floor(customers.length / CUSTOMERS_PER_CHANGE)
      : 1;
  return (steps) => steps.reduce((sum, step) => sum + weightOf(step), 0);
}

/** An organization's steps stay together, unless they are more than a part holds. */
export function shortParts(plan: Plan): Step[][] {
  const weigh = weigher(plan);
  const pieces = plan.units.flatMap((steps) => [
    ...batchesOf(steps, PART_WEIGHT, (step) => weigh([step])),
  ]);
  return Array.from(batchesOf(pieces, PART_WEIGHT, weigh), (batch) => batch.flat());
}

/** One transaction, except where that would keep the embedded database's only connection from everyone else for long. */
export function partsToCommit({ config }: Services, plan: Plan): Step[][] {
  const steps = plan.units.flat();
  if (!steps.length) return [];
  const fits =
    config.storage.engine === 'postgres' ||
    weigher(plan)(steps) <= CONFIGURATION_LIMITS.embeddedAtOnce;
  return fits ? [steps] : shortParts(plan);
}
