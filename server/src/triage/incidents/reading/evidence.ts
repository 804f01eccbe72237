/** The archive that goes with a report. It is streamed, so that an incident of any size takes little memory. */
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { alertGroup } from '@redoubt/shared-contracts/alerts';
import { variant } from '@redoubt/shared-contracts/findings';
import { incidentReport } from '@redoubt/shared-contracts/incident-report';
import type { FastifyReply } from 'fastify';
import { sql } from 'kysely';
import { ZipFile } from 'yazl';
import { audit } from '../../../core/audit/audit';
import { among, chunksOf } from '../../../core/database/queries';
import { batchesOf } from '../../../core/database/short-transactions';
import { csvLines } from '../../../core/exports/csv';
import type { Services } from '../../../core/services';
import type { Scope } from '../../../identity/access/scope';
import { readGroups } from '../../alerts/queue';
import type { IncidentKey } from '../store';
import { damagedFileTable } from './damage';
import { ofIncident } from './hosts';
import { indicatorTable, listIndicators } from './indicators';
import { readReport } from './report';

const MANIFEST = 'SHA256SUMS';
const FINDINGS_PER_READ = 200;

type Content = AsyncIterable<string> | Iterable<string>;
type Member = { group_id: string; findings_read: number };

const jsonLines = (values: unknown[]): string =>
  values.map((value) => `${JSON.stringify(value)}\n`).join('');

async function* alertLines(
  { database }: Services,
  scope: Scope,
  members: Member[],
): AsyncGenerator<string> {
  for (const ids of chunksOf(members.map(({ group_id }) => group_id))) {
    for (const each of variant.options) {
      const groups = await database.scoped(scope.organizationIds, (tx) =>
        readGroups(tx, { ...scope, variant: each }, ids),
      );
      yield jsonLines(groups.map((group) => alertGroup.parse(group)));
    }
  }
}

/** As the hosts reported them, with their own times uncorrected. */
async function* findingLines(
  { database }: Services,
  { organization_id }: IncidentKey,
  members: Member[],
): AsyncGenerator<string> {
  for (const batch of batchesOf(members, FINDINGS_PER_READ, (each) => each.findings_read)) {
    const count = Math.max(...batch.map((each) => each.findings_read));
    for (let after = 0; after < count; after += FINDINGS_PER_READ) {
      const findings = await database.scoped([organization_id], (tx) =>
        tx
          .selectFrom('findings')
          .select(['id', 'group_id as alert_id', 'agent_id', 'received_at', 'data as finding'])
          .where('organization_id', '=', organization_id)
          .where(
            among(
              'group_id',
              batch.map(({ group_id }) => group_id),
            ),
          )
          .where(sql<boolean>`position > ${after} and position <= ${after + FINDINGS_PER_READ}`)
          .orderBy('serial')
          .execute(),
      );
      yield jsonLines(findings);
    }
  }
}

/** The manifest comes last, in the form that `sha256sum --check` reads. `onManifest` gets its own hash. */
function archiveOf(
  files: Record<string, Content>,
  mtime: Date,
  onManifest: (sha256: string) => Promise<void>,
): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const sums: string[] = [];
  async function* hashed(name: string, content: Content): AsyncGenerator<string> {
    const hash = createHash('sha256');
    for await (const text of content) {
      if (output.destroyed) return;
      hash.update(text);
      yield text;
    }
    sums.push(`${hash.digest('hex')}  ${name}\n`);
  }
  async function* manifest(): AsyncGenerator<string> {
    if (output.destroyed) return;
    await onManifest(createHash('sha256').update(sums.join('')).digest('hex'));
    yield sums.join('');
  }
  function add(name: string, content: Content): void {
    zip.addReadStreamLazy(name, { mtime }, (give) => {
      const stream = Readable.from(content, { objectMode: false });
      // The connection is then cut, so that a part cannot be taken for the whole.
      give(
        null,
        stream.on('error', (error) => output.destroy(error)),
      );
    });
  }
  for (const [name, content] of Object.entries(files)) add(name, hashed(name, content));
  add(MANIFEST, manifest());
  zip.end();
  return output;
}

export async function sendEvidence(
  services: Services,
  given: Scope,
  id: string,
  signal: AbortSignal,
  reply: FastifyReply,
): Promise<void> {
  const { database, now } = services;
  const report = incidentReport.parse(await readReport(services, given, id, signal));
  const { organization_id, entity_id, number, hosts } = report.incident;
  const key = { organization_id, id: entity_id };
  const scope = { ...given, organizationIds: [organization_id] };
  const [members, indicators] = await database.scoped(
    [organization_id],
    async (tx) =>
      [
        await tx
          .selectFrom('incident_alerts')
          .select(['group_id', 'findings_read', 'logged_by'])
          .where(ofIncident(key))
          .orderBy('first_event_at')
          .execute(),
        await listIndicators(tx, key),
      ] as const,
  );

  const files = {
    'report.json': [JSON.stringify(report, null, 2)],
    'alerts.jsonl': alertLines(services, scope, members),
    'findings.jsonl': findingLines(services, key, members),
    'files.csv': csvLines(
      damagedFileTable(
        services,
        key,
        [
          ...hosts.map(({ agent_id }) => agent_id),
          ...new Set(members.flatMap(({ logged_by }) => logged_by ?? [])),
        ],
        signal,
      ),
    ),
    'indicators.csv': csvLines([indicatorTable(indicators)]),
  };
  const archive = archiveOf(files, now(), (manifest_sha256) =>
    database.scoped([organization_id], (tx) =>
      audit(tx, organization_id, {
        action: 'incident.evidence_exported',
        actor: scope.actor,
        at: now(),
        targetId: entity_id,
        after: { name: `Incident #${number}`, manifest_sha256 },
      }),
    ),
  );
  await reply
    .type('application/zip')
    .header('content-disposition', `attachment; filename="incident-${number}-evidence.zip"`)
    .send(archive);
}
