import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { after, MINUTE } from '../../core/time';
import { idsWithRole, organizationIn, variantScreenOf, type Survey, type Task } from './task';

/** A receiver that is only restarting is nobody's task. */
const GRACE = 5 * MINUTE;

export async function feedTasks(tx: Queries, survey: Survey): Promise<Task[]> {
  const failing = await tx
    .selectFrom('feed_destinations')
    .select(['organization_id', 'id', 'label', 'all_customers', 'last_error'])
    .where(among('organization_id', idsWithRole(survey, 'analyst')))
    .where('enabled', '=', true)
    .where('failing_since', '<=', after(survey.now, -GRACE))
    .execute();

  return failing.map(({ organization_id, id, label, all_customers, last_error }) => {
    const screen = variantScreenOf(
      organizationIn(survey, organization_id),
      '/alerts/notifications',
      { part: 'siem' },
    );
    return {
      organization_id,
      key: `failing_channel:${id}`,
      kind: 'failing_channel',
      title: `The SIEM destination "${label}" is failing`,
      reason: `Its events are waiting: ${last_error}`,
      cure: { label: 'Mend and test it', path: screen },
      weight: Number(all_customers),
      subjects: [],
    };
  });
}
