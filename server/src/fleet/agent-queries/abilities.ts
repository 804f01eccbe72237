/** Tests for a query on `agents`. */
import { NAMES_WRITERS, NAMES_WRITERS_ETW } from '@redoubt/shared-contracts/agent-protocol';
import { WINDOWS } from '@redoubt/shared-contracts/windows';
import { sql } from 'kysely';

export const IS_WINDOWS = sql<boolean>`agents.platform = ${sql.lit(WINDOWS)}`;

export const CAN_NAME_WRITERS = sql<boolean>`(agents.capabilities ? ${sql.lit(NAMES_WRITERS)}
  or agents.capabilities ? ${sql.lit(NAMES_WRITERS_ETW)})`;

/** A Windows agent without ETW gives the reason as a problem with no folder. That one leaves no folder unwatched. */
export const HAS_COVERAGE_PROBLEM = sql<boolean>`(agents.coverage -> 'problems' <> '[]' and not (
  ${IS_WINDOWS} and not ${CAN_NAME_WRITERS} and jsonb_array_length(agents.coverage -> 'problems') = 1
  and agents.coverage #> '{problems,0,folder}' is null))`;
