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

const text = sql`left(agents.version, ${sql.lit(MAX_LENGTH)})`;

/**
 * For a query on `agents`, so that 1.10 comes after 1.9. Null for a version without a number. The
 * usual kind, of only digits and dots, is spared the pattern, which is slow over a whole fleet.
 */
export const versionNumbers = sql`string_to_array(case
    when rtrim(${text}, '0123456789.') = '' and ${text} <> '' and '.' || ${text} || '.' not like '%..%' then ${text}
    else substring(${text} from ${sql.lit(DOTTED)})
  end, '.')::numeric[]`;

/** A test for a query on `agents`, which is never null. Pass it `offeredVersion(config)`. */
export function isOutdated(offered: string): RawBuilder<boolean> {
  // Without its last zeros, or 1.4 would be lower than 1.4.0.0.
  const numbers = new RegExp(DOTTED)
    .exec(offered)?.[0]
    .replace(/(\.0+)+$/, '')
    .split('.');
  return sql`(case
    when agents.version = ${offered} or agents.source <> 'agent' or agents.revoked_at is not null then false
    else coalesce(${versionNumbers} < ${numbers ?? []}::numeric[], false)
  end)`;
}
