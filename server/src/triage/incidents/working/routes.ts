import { scopeQuery } from '@redoubt/shared-contracts/envelope';
import {
  checklistBody,
  closedIncident,
  closeIncidentBody,
  containBody,
  incident,
  incidentNoteBody,
  mergeBody,
  oneIncident,
  reopenIncidentBody,
  sentCommands,
  someHosts,
  splitBody,
  updateIncidentBody,
  type Incident,
} from '@redoubt/shared-contracts/incidents';
import type { FastifyRequest } from 'fastify';
import { responder } from '../../../core/http/access';
import { ok, route } from '../../../core/http/answers';
import type { App } from '../../../core/http/create-app';
import type { Services } from '../../../core/services';
import { callerOf, scopeOf } from '../../../identity/access/enforce';
import { acknowledge, changeIncident, record, type Change } from './change';
import { closeIncident, reopenIncident } from './close';
import { findOwner, setOwner, setSummary, setTicket } from './edit';
import { merge, split } from './regroup';
import { contain, restore, tick } from './respond';

const one = { params: oneIncident, querystring: scopeQuery };

export function workingRoutes(app: App, services: Services): void {
  function change<Result>(
    request: FastifyRequest & { params: { entity_id: string } },
    work: (change: Change) => Promise<Result>,
  ): Promise<{ result: Result; incident: Incident }> {
    return changeIncident(services, scopeOf(request), request.params.entity_id, work);
  }

  app.put(
    '/incidents/:entity_id',
    route(responder, "Change an incident's owner, summary or ticket", incident, {
      ...one,
      body: updateIncidentBody,
    }),
    async (request) => {
      const { params, body } = request;
      const { access } = callerOf(request, 'user', 'key');
      const owner = body.owner_id
        ? await findOwner(services, scopeOf(request), access, {
            incidentId: params.entity_id,
            userId: body.owner_id,
          })
        : null;
      const changed = await change(request, async (each) => {
        await setSummary(each, body);
        await setTicket(each, body);
        if (body.owner_id !== undefined) await setOwner(each, owner);
      });
      return ok(changed.incident);
    },
  );

  app.post(
    '/incidents/:entity_id/acknowledge',
    route(responder, 'Acknowledge an incident', incident, one),
    async (request) => ok((await change(request, acknowledge)).incident),
  );

  app.post(
    '/incidents/:entity_id/notes',
    route(responder, "Add a note to an incident's history", incident, {
      ...one,
      body: incidentNoteBody,
    }),
    async (request) =>
      ok(
        (await change(request, (each) => record(each, 'noted', 'Added a note.', request.body)))
          .incident,
      ),
  );

  app.post(
    '/incidents/:entity_id/contain',
    route(responder, 'Suspend its processes and, if asked, isolate its hosts', sentCommands, {
      ...one,
      body: containBody.prefault({}),
    }),
    async (request) => ok((await change(request, (each) => contain(each, request.body))).result),
  );

  app.post(
    '/incidents/:entity_id/restore',
    route(responder, 'Restore the files that its alerts hit', sentCommands, {
      ...one,
      body: someHosts.prefault({}),
    }),
    async (request) =>
      ok((await change(request, (each) => restore(each, request.body.agent_ids))).result),
  );

  app.post(
    '/incidents/:entity_id/checklist',
    route(responder, 'Say by hand that hosts are contained, or restored', incident, {
      ...one,
      body: checklistBody,
    }),
    async (request) => ok((await change(request, (each) => tick(each, request.body))).incident),
  );

  app.post(
    '/incidents/:entity_id/merge',
    route(responder, 'Merge other incidents of the same customer into this one', incident, {
      ...one,
      body: mergeBody,
    }),
    async (request) =>
      ok((await change(request, (each) => merge(each, request.body.incident_ids))).incident),
  );

  app.post(
    '/incidents/:entity_id/split',
    route(responder, 'Move alerts, or hosts, into a new incident, which is the answer', incident, {
      ...one,
      body: splitBody,
    }),
    async (request) => ok((await change(request, (each) => split(each, request.body))).result),
  );

  app.post(
    '/incidents/:entity_id/close',
    route(responder, 'Dismiss its alerts with a verdict, which closes it', closedIncident, {
      ...one,
      body: closeIncidentBody,
    }),
    async (request) =>
      ok(await closeIncident(services, scopeOf(request), request.params.entity_id, request.body)),
  );

  app.post(
    '/incidents/:entity_id/reopen',
    route(responder, 'Reopen its alerts, and so the incident', incident, {
      ...one,
      body: reopenIncidentBody.prefault({}),
    }),
    async (request) =>
      ok(
        await reopenIncident(
          services,
          scopeOf(request),
          request.params.entity_id,
          request.body.alert_ids,
        ),
      ),
  );
}
