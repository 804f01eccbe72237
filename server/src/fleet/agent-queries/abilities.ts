/** Tests for a query on `agents`. */
import { WINDOWS } from '@redoubt/shared-contracts/windows';
import { sql } from 'kysely';

export const IS_WINDOWS = sql<boolean>`agents.platform = ${sql.lit(WINDOWS)}`;

export const CAN_NAME_WRITERS = sql<boolean>`agents.names_writers`;

export const HAS_COVERAGE_PROBLEM = sql<boolean>`agents.has_coverage_problem`;
