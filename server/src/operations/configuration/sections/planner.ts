import type {
  ConfigurationChange,
  ConfigurationProblem,
} from '@redoubt/shared-contracts/configuration';
import { ApiError } from '../../../core/http/api-error';
import type { Services } from '../../../core/services';
import { didYouMean, nameKey } from '../names';
import type { Snapshot } from '../snapshot';
import type { Contents } from '../state';
import { problemAt, type Path, type Reference, type Step } from '../steps';

/** A host group as it will be once the file is applied. */
export interface NamedGroup {
  name: string;
  shared: boolean;
  reference: Reference;
  /** The step that makes or changes it. */
  step?: Step;
}

/** What the planners of all organizations in a file share. */
export interface Planning {
  services: Services;
  snapshot: Snapshot;
  secrets: Record<string, string>;
  prune: boolean;
  problems: ConfigurationProblem[];
  kept: ConfigurationChange[];
  /** The step that changes the provider's locks, on which a customer's settings depend. */
  relocking?: Step;
  providerGroups: NamedGroup[];
  /** By a group's id, the steps that change or end rules which name it. */
  releasing: Map<string, Step[]>;
}

export type Draft = Pick<ConfigurationChange, 'action' | 'kind' | 'name'> &
  Partial<Pick<ConfigurationChange, 'fields'>> &
  Omit<Step, 'change' | 'organization' | 'needs'> & { needs?: readonly (Reference | undefined)[] };

/** Gathers one organization's steps. The paths that it is given start at that organization. */
export class Planner {
  readonly steps: Step[] = [];

  constructor(
    readonly shared: Planning,
    readonly name: string,
    public organization: Reference,
    readonly stored: Contents,
    private readonly path: Path,
    readonly isCustomer: boolean,
  ) {}

  add(draft: Draft): Step {
    const step = this.stepFor(draft);
    this.steps.push(step);
    return step;
  }

  /** For what the file leaves out, which goes only if that was asked for. */
  prune(draft: Draft, isAskedFor = this.shared.prune): Step | undefined {
    if (isAskedFor) return this.add(draft);
    this.shared.kept.push(this.stepFor(draft).change);
    return undefined;
  }

  /** Notes that the groups of these rules can go only after the step. */
  releases(step: Step | undefined, rules: Contents['rules']): void {
    const { releasing } = this.shared;
    for (const { hostgroup_id: id } of rules)
      if (step && id) releasing.set(id, [...(releasing.get(id) ?? []), step]);
  }

  /** The one that the file names, if it names any. */
  find<Item extends { name: string }>(
    path: Path,
    noun: string,
    name: string | null | undefined,
    all: Item[],
    hint = '',
  ): Item | undefined {
    if (!name) return undefined;
    const key = nameKey(name);
    const exact = all.filter((each) => each.name === name);
    const [item, another] = exact.length ? exact : all.filter((each) => nameKey(each.name) === key);
    if (another) this.problem(path, `More than one ${noun} is named "${name}". Give its id.`);
    if (!item) {
      const likely =
        hint ||
        didYouMean(
          name,
          all.map((each) => each.name),
        );
      this.problem(path, `No ${noun} is named "${name}".${likely}`);
    }
    return item;
  }

  problem(path: Path, message: string): void {
    this.shared.problems.push({ path: [...this.path, ...path], message });
  }

  /** A refusal becomes a problem, so that planning can go on to find the others. */
  attempt<Result>(path: Path, read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.shared.problems.push(problemAt([...this.path, ...path], error));
      return undefined;
    }
  }

  private stepFor({ action, kind, name, fields = [], path, needs = [], ...rest }: Draft): Step {
    const { organization } = this;
    return {
      ...rest,
      change: { action, organization: this.name, kind, name, fields, notes: [] },
      path: [...this.path, ...path],
      organization,
      needs: [organization, ...needs].filter((need) => typeof need === 'object'),
    };
  }
}
