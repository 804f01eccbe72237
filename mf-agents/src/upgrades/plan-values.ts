/** The form for a new rollout holds text. This checks it, and turns it into the request. */
import { ROLLOUT_DEFAULTS, ROLLOUT_LIMITS } from '@redoubt/shared-contracts/limits';
import type { FormErrors } from '@redoubt/shared-ui';
import { formatCount } from '@redoubt/shared-ui/workbench';

const RANGES = {
  wait_minutes: [0, ROLLOUT_LIMITS.waitMinutes],
  allowed_failures: [0, ROLLOUT_LIMITS.failures],
  at_once: [1, ROLLOUT_LIMITS.atOnce],
  offline_hours: [0, ROLLOUT_LIMITS.offlineHours],
} as const;
type NumberName = keyof typeof RANGES;

export interface PlanValues extends Record<NumberName, string> {
  /** None stands for all. */
  organization_ids: string[];
  tag: string;
  stages: string;
  order: 'spread' | 'by_customer';
}

/** The part of the request that decides which host is in which stage. */
export interface HostChoice {
  organization_ids?: string[];
  tag?: string;
  stages: number[];
  order: PlanValues['order'];
}

function eachNumber<Value>(valueOf: (name: NumberName) => Value): Record<NumberName, Value> {
  const names = Object.keys(RANGES) as NumberName[];
  return Object.fromEntries(names.map((name) => [name, valueOf(name)])) as Record<
    NumberName,
    Value
  >;
}

export const INITIAL_PLAN: PlanValues = {
  ...eachNumber((name) => String(ROLLOUT_DEFAULTS[name])),
  organization_ids: [],
  tag: '',
  stages: ROLLOUT_DEFAULTS.stages.join(', '),
  order: 'spread',
};

/** Undefined unless they are whole, rising, and end with 100. */
function percentagesIn(typed: string): number[] | undefined {
  const shares = typed
    .split(/[\s,;%]+/)
    .filter(Boolean)
    .map(Number);
  const rise = shares.every(
    (share, index) => Number.isInteger(share) && share > (shares[index - 1] ?? 0),
  );
  return rise && shares.at(-1) === 100 && shares.length <= ROLLOUT_LIMITS.stages
    ? shares
    : undefined;
}

export function checkPlan(values: PlanValues): FormErrors<PlanValues> {
  return {
    ...eachNumber((name) => {
      const [min, max] = RANGES[name];
      const number = /^\d+$/.test(values[name].trim()) ? Number(values[name]) : NaN;
      return (
        !(number >= min && number <= max) &&
        `Give a whole number from ${min} to ${formatCount(max)}.`
      );
    }),
    stages:
      !percentagesIn(values.stages) &&
      `Give up to ${ROLLOUT_LIMITS.stages} rising percentages that end with 100, such as 10, 50, 100.`,
  };
}

export function hostChoiceOf({
  organization_ids,
  tag,
  order,
  ...values
}: PlanValues): HostChoice | undefined {
  const stages = percentagesIn(values.stages);
  return (
    stages && {
      organization_ids: organization_ids.length ? organization_ids : undefined,
      tag: tag || undefined,
      stages,
      order,
    }
  );
}

export function numbersOf(values: PlanValues): Record<NumberName, number> {
  return eachNumber((name) => Number(values[name]));
}
