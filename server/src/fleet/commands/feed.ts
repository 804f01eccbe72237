import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { shownNameOf } from '../../core/hosts/names';
import { isCancellableAt } from './state';

interface Circumstances {
  at: Date;
  actor_name?: string;
  /** Without it, each event is named for the state that its command is in. */
  type?: 'command.sent';
}

/** Writes an event to the feed for each command, with a copy of it. Call it after the change. */
export async function addCommandsToFeed(
  tx: Queries,
  commands: Pick<Row<'commands'>, 'organization_id' | 'id'>[],
  { at, actor_name, type }: Circumstances,
): Promise<void> {
  if (!commands.length) return;
  const organizationIds = [...new Set(commands.map((command) => command.organization_id))];
  const ids = commands.map(({ id }) => id);
  await sql`insert into feed_events (organization_id, type, at, actor_name, subject)
    select organization_id, coalesce(${type ?? null}::text, 'command.' || state), ${at}::timestamptz,
      ${actor_name ?? null}::text,
      (to_jsonb(commands) - '{serial,subject,output}'::text[]) || jsonb_build_object(
        'hostname', ${shownNameOf('commands')}, 'cancellable', ${isCancellableAt(at)})
    from commands where ${among('organization_id', organizationIds)} and ${among('id', ids)}
    order by serial`.execute(tx);
}
