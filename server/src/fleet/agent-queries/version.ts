import { sql, type RawBuilder } from 'kysely';
import type { ServingConfig } from '../../core/config/config';
import { AGENT_VERSION } from '../../installation';

const DOTTED = '[0-9]+(?:[.][0-9]+)*';
/** An endpoint chooses its version's text. So much of it always fits a `numeric`. */
const MAX_LENGTH = 64;

/** Whether the agent is downloaded from another host than this server. */
export function isOfferedElsewhere({ downloadBaseUrl, publicUrl }: ServingConfig): boolean {
  return !!downloadBaseUrl && downloadBaseUrl !== `${publicUrl}/downloads`;
}

/** The version that Downloads shows. */
export function offeredVersion(config: ServingConfig): string {
  return isOfferedElsewhere(config) ? config.agentVersion : AGENT_VERSION;
}

/** For a query on `agents`, so that 1.10 comes after 1.9. Null for a version without a number. */
export const versionNumbers = sql`string_to_array(
  substring(left(agents.version, ${sql.lit(MAX_LENGTH)}) from ${sql.lit(DOTTED)}), '.')::numeric[]`;

/** A test for a query on `agents`, which is never null. Pass it `offeredVersion(config)`. */
export function isOutdated(offered: string): RawBuilder<boolean> {
  // Without its last zeros, or 1.4 would be lower than 1.4.0.0.
  const numbers = new RegExp(DOTTED)
    .exec(offered)?.[0]
    .replace(/(\.0+)+$/, '')
    .split('.');
  // Most of a fleet is current, and is spared the parsing.
  return sql`(case
    when agents.version = ${offered} or agents.source <> 'agent' or agents.revoked_at is not null then false
    else coalesce(${versionNumbers} < ${numbers ?? []}::numeric[], false)
  end)`;
}
