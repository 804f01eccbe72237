import type { TaskKind } from '@redoubt/shared-contracts/overview';
import { SOURCE_NAMES } from '@redoubt/shared-contracts/source-names';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { cut } from '../../core/database/text';
import { shownName } from '../../core/hosts/names';
import { silentSources } from '../../fleet/agent-queries/silent-sources';
import { counted, timeInWords } from '../../triage/wording';
import type { AffectedHosts, HostCounts, Problem } from './hosts';
import { organizationIn, variantScreenOf, type Survey, type Task } from './task';

const MAX_LENGTH = { name: 60, result: 200 };

interface Wording {
  kind: TaskKind;
  title: (total: number) => string;
  reason: (names: string, offeredVersion: string) => string;
  /** Added to the reason if any of the hosts runs Windows. */
  onWindows?: string;
  cure: string;
}

const WORDING: Record<Problem, Wording> = {
  dark: {
    kind: 'dark_hosts',
    title: (total) => `${counted(total, 'host is', 'hosts are')} not reporting`,
    reason: (names) => `No alert can arrive from ${names}.`,
    cure: 'See the hosts',
  },
  failed_drill: {
    kind: 'failed_drills',
    title: (total) => `A drill failed on ${counted(total, 'host')}`,
    reason: (names) => `The latest drill did not pass on ${names}.`,
    cure: 'Drill again',
  },
  lost_coverage: {
    kind: 'lost_coverage',
    title: (total) => `${counted(total, 'host has', 'hosts have')} lost coverage`,
    reason: (names) => `Some folders are not watched on ${names}.`,
    cure: 'See the cause',
  },
  cannot_stop: {
    kind: 'cannot_stop',
    title: (total) => `${counted(total, 'host')} cannot stop an attack`,
    reason: (names) => `The agent cannot tell for certain which process writes, on ${names}.`,
    onWindows: 'On Windows that takes ETW: run redoubt-agent self-test there.',
    cure: 'See the cause',
  },
  cannot_keep: {
    kind: 'cannot_keep',
    title: (total) => `${counted(total, 'host')} cannot keep copies of files`,
    reason: (names) => `Damaged files could not be restored on ${names}.`,
    onWindows: 'The agent for Windows keeps none: restore its damage list from your own backup.',
    cure: 'See the cause',
  },
  outdated: {
    kind: 'outdated_agents',
    title: (total) => `${counted(total, 'agent is', 'agents are')} old`,
    reason: (names, offered) => `Version ${offered} is on offer for ${names}.`,
    cure: 'Upgrade',
  },
};

function namesOf({ total, example }: AffectedHosts): string {
  const name = cut(example, MAX_LENGTH.name);
  return total === 1 ? name : `${name} and ${counted(total - 1, 'other')}`;
}

/** By organization, the newest failure that still stands, in the agent's own words. */
async function latestFailures(tx: Queries, ids: string[]): Promise<Map<string, string>> {
  if (!ids.length) return new Map();
  const rows = await tx
    .selectFrom('agents')
    .innerJoinLateral(
      (eb) =>
        eb
          .selectFrom('drills')
          .select(['result', 'at'])
          .whereRef('drills.organization_id', '=', 'agents.organization_id')
          .whereRef('agent_id', '=', 'agents.id')
          .where(sql<boolean>`not passed and variant = any(failed_drills)`)
          .orderBy('at', 'desc')
          .limit(1)
          .as('latest'),
      (join) => join.onTrue(),
    )
    .distinctOn('organization_id')
    .select(['organization_id', shownName.as('name'), 'result'])
    .where(among('organization_id', ids))
    .where(sql<boolean>`failed_drills <> '{}' and revoked_at is null`)
    .orderBy('organization_id')
    .orderBy('at', 'desc')
    .execute();
  return new Map(
    rows.map(({ organization_id, name, result }) => [
      organization_id,
      `${cut(name, MAX_LENGTH.name)}: ${cut(result ?? '', MAX_LENGTH.result)}`,
    ]),
  );
}

export async function hostTasks(
  tx: Queries,
  survey: Survey,
  counts: Map<string, HostCounts>,
  offeredVersion: string,
): Promise<Task[]> {
  const failures = await latestFailures(
    tx,
    survey.ids.filter((id) => counts.get(id)?.problems.has('failed_drill')),
  );
  return [...counts].flatMap(([organization_id, { problems }]) =>
    [...problems].map(([problem, affected]): Task => {
      const { kind, title, reason, onWindows, cure } = WORDING[problem];
      const filter = { [problem === 'dark' ? 'protection' : 'condition']: problem };
      const failure = problem === 'failed_drill' && failures.get(organization_id);
      const note = onWindows && affected.windows > 0 ? ` ${onWindows}` : '';
      return {
        organization_id,
        key: kind,
        kind,
        title: title(affected.total),
        reason: failure || reason(namesOf(affected), offeredVersion) + note,
        cure: {
          label: cure,
          path: variantScreenOf(organizationIn(survey, organization_id), '/agents', filter),
        },
        weight: affected.total,
        subjects: affected.ids,
      };
    }),
  );
}

export async function sourceTasks(tx: Queries, survey: Survey): Promise<Task[]> {
  const silent = await silentSources(tx, survey.now, survey.ids);
  return silent.map(({ organization_id, source, hosts, last_event_at }) => ({
    organization_id,
    key: `silent_source:${source}`,
    kind: 'silent_source',
    title: `${SOURCE_NAMES[source]} has gone silent`,
    reason: `No event has come from its ${counted(hosts, 'host')} since ${timeInWords(last_event_at)}.`,
    cure: {
      label: 'See its hosts',
      path: variantScreenOf(organizationIn(survey, organization_id), '/agents', { source }),
    },
    weight: hosts,
    subjects: [last_event_at.toISOString()],
  }));
}
