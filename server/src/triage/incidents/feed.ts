/**
 * Writes incidents' events to the feed. A history entry comes before the counts and the state are worked
 * out, so the events wait for the end of the transaction, and carry the incident as that leaves it.
 */
import type { IncidentEventType } from '@redoubt/shared-contracts/events';
import { sql } from 'kysely';
import { beforeCommit, type Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { json } from '../../core/database/text';
import { shownName } from '../../core/hosts/names';

type Incident = Row<'incidents'>;

interface Happening {
  type: IncidentEventType;
  at: Date;
  actor_name?: string | null;
  description?: string;
  note?: string | null;
}
type Pending = Happening & Pick<Incident, 'organization_id' | 'id'>;

/** Not the time of the last event, which every finding changes. */
const REPORTED_COLUMNS = [
  'state',
  'severity',
  'program',
  'account',
  'verdict',
  'first_agent_id',
  'host_count',
  'contained_host_count',
  'alert_count',
  'open_alert_count',
] as const;

const pendingIn = new WeakMap<Queries, Pending[]>();

/** Any other event of the incident would carry the same data as its `incident.updated`. */
function withoutNeedlessUpdates(events: Pending[]): Pending[] {
  const isUpdate = ({ type }: Pending): boolean => type === 'incident.updated';
  const told = new Set(events.filter((event) => !isUpdate(event)).map(({ id }) => id));
  return events.filter((event) => !isUpdate(event) || (!told.has(event.id) && told.add(event.id)));
}

async function write(tx: Queries, events: Pending[]): Promise<void> {
  const rows = withoutNeedlessUpdates(events).map((event, place) => ({ ...event, place }));
  await sql`insert into feed_events (organization_id, type, at, actor_name, description, note, subject)
    select e.organization_id, type, at, actor_name, description, note, (
      select to_jsonb(i) || jsonb_build_object(
        'organization_name', (select name from organizations where id = i.organization_id),
        'first_host', (select ${shownName} from agents
          where (organization_id, id) = (i.organization_id, i.first_agent_id)))
      from incidents i where (organization_id, id) = (e.organization_id, e.id))
    from jsonb_to_recordset(${json(rows)}::jsonb) as e (organization_id uuid, id uuid, place int,
      type text, at timestamptz, actor_name text, description text, note text)
    order by place`.execute(tx);
}

/** The organization's incidents must be locked. */
export function addIncidentToFeed(
  tx: Queries,
  { organization_id, id }: Pick<Incident, 'organization_id' | 'id'>,
  happening: Happening,
): void {
  const pending = pendingIn.get(tx) ?? [];
  if (!pending.length) beforeCommit(tx, () => write(tx, pending));
  pending.push({ ...happening, organization_id, id });
  pendingIn.set(tx, pending);
}

/** What a refresh has changed that leaves no entry in the history. */
export function addRefreshToFeed(tx: Queries, was: Incident, is: Incident, at: Date): void {
  if (was.alert_count === 0) addIncidentToFeed(tx, is, { type: 'incident.opened', at });
  else if (is.host_count > was.host_count)
    addIncidentToFeed(tx, is, { type: 'incident.spreading', at });
  else if (REPORTED_COLUMNS.some((column) => was[column] !== is[column]))
    addIncidentToFeed(tx, is, { type: 'incident.updated', at });
}
