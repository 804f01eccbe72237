/** A plan is a list of steps, each of which calls what the console would call. */
import type {
  ConfigurationChange,
  ConfigurationProblem,
} from '@redoubt/shared-contracts/configuration';
import type { ApiError } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';

export type Path = ConfigurationProblem['path'];

/** An id, or the step that will make the thing. */
export type Reference = string | Step;

export interface StepContext {
  /** Joined to the transaction of the run. */
  services: Services;
  scope: Scope;
  access: OrganizationAccess;
  idOf: (reference: Reference) => string;
  /** For long work that need not commit with the step. A rehearsal drops it. */
  afterwards: (work: (services: Services) => Promise<unknown>) => void;
}

export interface Step {
  change: ConfigurationChange;
  path: Path;
  organization: Reference;
  /** Earlier steps without which it cannot run. */
  needs: Step[];
  /** Resolves to the id of what it made. */
  run: (context: StepContext) => Promise<{ entity_id: string } | void>;
  /** What else a person should know before agreeing to it. */
  notes?: (context: StepContext) => Promise<string[]>;
  /** The address to which it mails an invitation. */
  invites?: string;
  /** The name that it gives a customer, which no other had. */
  claims?: string;
  /** It may take someone's rights away. */
  revokes?: boolean;
}

/** A refusal, at the place in the file that caused it. */
export function problemAt(
  path: Path,
  { message, details: { field } }: ApiError,
): ConfigurationProblem {
  return field
    ? { path: [...path, ...field.split('.')], message: message.replace(`${field}: `, '') }
    : { path, message };
}
