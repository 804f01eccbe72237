/** Divides the chosen hosts into stages. The preview shows what starting would store. */
import { WINDOWS } from '@redoubt/shared-contracts/agent-protocol';
import type { RolloutPreview, rolloutPreviewBody } from '@redoubt/shared-contracts/rollouts';
import { sql } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { shownName } from '../../core/hosts/names';
import type { Services } from '../../core/services';
import type { Scope } from '../../identity/access/scope';
import { agentsIn } from '../agent-queries/filters';
import { offeredVersion } from '../agent-queries/version';
import { hasWindowsArchive, whyNoRollout } from './offer';
import {
  isInOpenRollout,
  LEFT_OUT,
  NOT_READY,
  whyLeftOut,
  whyNotReady,
  type LeftOut,
} from './readiness';

type PreviewBody = z.output<typeof rolloutPreviewBody>;
type Choice = Omit<PreviewBody, 'show' | 'page' | 'per_page'>;

interface Candidate {
  id: string;
  organization_id: string;
  hostname: string;
  version: string;
  left_out: LeftOut | null;
  not_ready: keyof typeof NOT_READY | null;
}

export interface Plan {
  /** In the order in which they are upgraded. */
  included: (Candidate & { stage: number })[];
  leftOut: Candidate[];
}

/** Those that are ready come first, so that an early stage is not made of hosts that are switched off. */
function inOrder(hosts: Candidate[], order: Choice['order']): Candidate[] {
  const sizes = new Map<string, number>();
  const ranked = hosts
    .toSorted((one, other) => Number(!!one.not_ready) - Number(!!other.not_ready))
    .map((host) => {
      const turn = sizes.get(host.organization_id) ?? 0;
      sizes.set(host.organization_id, turn + 1);
      return { host, turn };
    });
  const keyOf = ({ host, turn }: (typeof ranked)[number]): number =>
    order === 'spread' ? turn : (sizes.get(host.organization_id) ?? 0);
  return ranked
    .sort(
      (one, other) =>
        Number(!!one.host.not_ready) - Number(!!other.host.not_ready) || keyOf(one) - keyOf(other),
    )
    .map(({ host }) => host);
}

/** Each stage has at least one host, so a small fleet has fewer stages than were asked for. */
function inStages(hosts: Candidate[], percentages: number[]): Plan['included'] {
  const ends = [...new Set(percentages.map((share) => Math.ceil((hosts.length * share) / 100)))];
  return hosts.map((host, index) => ({ ...host, stage: ends.findIndex((end) => index < end) + 1 }));
}

export async function planRollout(
  tx: Queries,
  scope: Scope,
  { organization_ids, agent_ids, tag, stages, order }: Choice,
  { version, forWindows }: { version: string; forWindows: boolean },
  now: Date,
): Promise<Plan> {
  let chosen = agentsIn(tx, scope);
  if (organization_ids) chosen = chosen.where(among('organization_id', organization_ids));
  if (agent_ids) chosen = chosen.where(among('id', agent_ids));
  if (tag) chosen = chosen.where(sql<boolean>`${tag} = any(tags)`);
  const leftOut = sql<LeftOut | null>`coalesce(${whyLeftOut(version)},
    case when agents.platform = ${WINDOWS} and ${sql.lit(!forWindows)} then 'no_archive'
      when ${isInOpenRollout} then 'taken' end)`;
  const hosts = await chosen
    .select(['id', 'organization_id', 'version', shownName.as('hostname')])
    .select([leftOut.as('left_out'), whyNotReady(now).as('not_ready')])
    .orderBy('organization_id')
    .orderBy('hostname')
    .orderBy('id')
    .execute();
  const included = hosts.filter(({ left_out }) => !left_out);
  return {
    included: inStages(inOrder(included, order), stages),
    leftOut: hosts.filter(({ left_out }) => left_out),
  };
}

/** Those that an admin can do something about come first. */
const REASONS: LeftOut[] = [
  'not_allowed',
  'no_archive',
  'taken',
  'current',
  'monitor_only',
  'revoked',
];

export async function previewRollout(
  services: Services,
  scope: Scope,
  { show, page, per_page, ...choice }: PreviewBody,
): Promise<RolloutPreview> {
  const { config, database, now } = services;
  const version = offeredVersion(config);
  const refusal = (await whyNoRollout(services)) ?? null;
  const forWindows = await hasWindowsArchive(services);
  const [{ included, leftOut }, organizations] = await database.scoped(
    scope.organizationIds,
    async (tx) => [
      await planRollout(tx, scope, choice, { version, forWindows }, now()),
      await tx
        .selectFrom('organizations')
        .select(['id', 'name'])
        .where(among('id', scope.organizationIds))
        .execute(),
    ],
  );
  const names = new Map(organizations.map(({ id, name }) => [id, name]));
  const byReason = REASONS.map((reason) => ({
    reason: LEFT_OUT[reason],
    hosts: leftOut.filter(({ left_out }) => left_out === reason),
  })).filter(({ hosts }) => hosts.length);
  const listed: (Candidate & { stage?: number })[] =
    show === 'included' ? included : byReason.flatMap(({ hosts }) => hosts);

  return {
    version,
    refusal,
    included: included.length,
    not_ready: included.filter(({ not_ready }) => not_ready).length,
    stages: Array.from({ length: included.at(-1)?.stage ?? 0 }, (_, index) => {
      const hosts = included.filter(({ stage }) => stage === index + 1);
      const customers = new Set(hosts.map(({ organization_id }) => organization_id));
      return { hosts: hosts.length, organizations: customers.size };
    }),
    left_out: byReason.map(({ reason, hosts }) => ({ reason, hosts: hosts.length })),
    hosts: listed.slice((page - 1) * per_page, page * per_page).map((host) => ({
      ...host,
      entity_id: host.id,
      organization_name: names.get(host.organization_id) ?? '',
      stage: host.stage ?? null,
      reason: host.left_out ? LEFT_OUT[host.left_out] : host.not_ready && NOT_READY[host.not_ready],
    })),
  };
}
