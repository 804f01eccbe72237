import { assignee } from '@redoubt/shared-contracts/alerts';
import { entityId, scopeQuery } from '@redoubt/shared-contracts/envelope';
import { incidentDamage, incidentReport } from '@redoubt/shared-contracts/incident-report';
import {
  incident,
  incidentCounts,
  incidentDetails,
  incidentElsewhere,
  incidentFilters,
  incidentHostDetails,
  incidentsQuery,
  indicator,
  oneIncident,
  targetsBody,
  targetsInForce,
} from '@redoubt/shared-contracts/incidents';
import { INCIDENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { banner } from '@redoubt/shared-contracts/remote';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { answersCsv, sendCsv } from '../../core/exports/csv';
import { answersFile } from '../../core/exports/download';
import { member, reader, responder } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, scopeOf } from '../../identity/access/enforce';
import { listAssignees } from '../alerts/assignees';
import { damageOf } from './reading/damage';
import { detailsOf, hostDetailsOf } from './reading/details';
import { sendEvidence } from './reading/evidence';
import { incidentsElsewhere, indicatorTable, listIndicators } from './reading/indicators';
import { countIncidents, fromIncident, listIncidents, readBanner } from './reading/list';
import type { NamedIncident } from './reading/named';
import { readReport } from './reading/report';
import { saveTargets, targetsOf } from './targets';
import { workingRoutes } from './working/routes';

const one = { params: oneIncident, querystring: scopeQuery };

/** Incidents take in both variants, so these have no twins. */
export function incidentRoutes(app: App, services: Services): void {
  function read<Result>(
    request: FastifyRequest & { params: { entity_id: string } },
    from: (tx: Queries, incident: NamedIncident) => Promise<Result> | Result,
  ): Promise<Result> {
    return fromIncident(services, scopeOf(request), request.params.entity_id, from);
  }

  app.get(
    '/incidents',
    route(reader, 'A page of incidents, the most urgent first', z.array(incident), {
      querystring: incidentsQuery,
    }),
    async (request) => ok(await listIncidents(services, scopeOf(request), request.query)),
  );

  app.get(
    '/incidents/count',
    route(reader, 'How many incidents match, in all and by state', incidentCounts, {
      querystring: incidentFilters,
    }),
    async (request) => ok(await countIncidents(services, scopeOf(request), request.query)),
  );

  app.get(
    '/incidents/banner',
    route(reader, 'The critical incidents that nobody has acknowledged', banner, {
      querystring: scopeQuery,
    }),
    async (request) => ok(await readBanner(services, scopeOf(request))),
  );

  app.get(
    '/incidents/owners',
    route(responder, 'Who can own an incident', z.array(assignee)),
    async (request) =>
      ok(await listAssignees(services, scopeOf(request), callerOf(request, 'user', 'key').access)),
  );

  app.get(
    '/incidents/targets',
    route(reader, 'The minutes allowed to acknowledge and to contain', targetsInForce),
    async (request) => {
      const id = scopeOf(request).organization.entity_id;
      return ok(await services.database.scoped([id], (tx) => targetsOf(tx, id)));
    },
  );

  app.put(
    '/incidents/targets',
    route(
      member('admin'),
      'Set those minutes, for a provider and all of its clients',
      targetsInForce,
      { body: targetsBody },
    ),
    async (request) => ok(await saveTargets(services, scopeOf(request), request.body)),
  );

  app.get(
    '/incidents/:entity_id',
    route(
      reader,
      'One incident, with its hosts, responses, lead-up and history',
      incidentDetails,
      one,
    ),
    async (request) => ok(await read(request, (tx, row) => detailsOf(tx, row, services.now()))),
  );

  app.get(
    '/incidents/:entity_id/hosts/:agent_id',
    route(reader, "One host's alerts in an incident, with their processes", incidentHostDetails, {
      params: oneIncident.extend({ agent_id: entityId }),
      querystring: scopeQuery,
    }),
    async (request) =>
      ok(await read(request, (tx, row) => hostDetailsOf(tx, row, request.params.agent_id))),
  );

  app.get(
    '/incidents/:entity_id/damage',
    route(
      reader,
      "How many of an incident's files can be restored, in all and by host",
      incidentDamage,
      one,
    ),
    async (request) =>
      ok(await damageOf(services, await read(request, (_tx, row) => row), request.signal)),
  );

  app.get(
    '/incidents/:entity_id/indicators',
    route(reader, "An incident's accounts, hashes, paths and addresses", z.array(indicator), one),
    async (request) =>
      ok(await read(request, (tx, row) => listIndicators(tx, row, INCIDENT_LIMITS.indicators))),
  );

  app.get(
    '/incidents/:entity_id/indicators/export',
    {
      config: { access: reader },
      schema: { ...one, summary: 'All of those, as CSV', response: answersCsv },
    },
    async (request, reply) => {
      await sendCsv(reply, 'indicators', indicatorTable(await read(request, listIndicators)));
    },
  );

  app.get(
    '/incidents/:entity_id/elsewhere',
    route(
      reader,
      "For a provider's staff: other customers' open incidents with the same program",
      z.array(incidentElsewhere),
      one,
    ),
    async (request) => {
      const { access } = callerOf(request, 'user', 'key');
      return ok(await incidentsElsewhere(services, access, await read(request, (_tx, row) => row)));
    },
  );

  app.get(
    '/incidents/:entity_id/report',
    route(reader, "An incident's report, for a customer or an insurer", incidentReport, one),
    async (request) =>
      ok(await readReport(services, scopeOf(request), request.params.entity_id, request.signal)),
  );

  app.get(
    '/incidents/:entity_id/evidence',
    {
      config: { access: reader },
      schema: {
        ...one,
        summary: "An incident's evidence, as a ZIP archive with a manifest of hashes",
        response: answersFile('application/zip'),
      },
    },
    (request, reply) =>
      sendEvidence(services, scopeOf(request), request.params.entity_id, request.signal, reply),
  );

  workingRoutes(app, services);
}
