import {
  AGENT_API,
  enrollBody,
  enrollment,
  pollAnswer,
  pollBody,
  REPORT_LIMITS,
  reportsAnswer,
  reportsBody,
  type ReportsAnswer,
} from '@redoubt/shared-contracts/agent-protocol';
import { z } from 'zod';
import { enrolledAgent, keyWith } from '../access/access';
import { callerOf } from '../access/enforce';
import { answers, ok, route } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { enroll } from './enroll';
import { pollAnswerer } from './poll';
import { takeReports } from './reports';

/** With room for the wrapping, for an agent that measures only the reports. */
const bodyLimit = REPORT_LIMITS.bytes + 64 * 1024;

export function agentProtocolRoutes(app: App, services: Services): void {
  const answerPoll = pollAnswerer(services);

  app.post(
    `${AGENT_API}/enroll`,
    route(keyWith('enroll'), "Trade an enrolment key for an agent's own credential", enrollment, {
      body: enrollBody,
    }),
    async (request) => ok(await enroll(services, callerOf(request, 'key'), request.body)),
  );

  app.post(
    `${AGENT_API}/check`,
    route(enrolledAgent, 'Learn whether the credential is accepted. It changes nothing', z.null()),
    async () => ok(null),
  );

  app.post(
    `${AGENT_API}/poll`,
    {
      config: { access: enrolledAgent },
      bodyLimit,
      schema: {
        summary: 'Show a sign of life, and fetch the policy and commands',
        body: pollBody,
        response: answers(pollAnswer),
      },
    },
    async (request, reply) =>
      ok(await answerPoll(callerOf(request, 'agent'), request.body, reply.raw)),
  );

  app.post(
    `${AGENT_API}/reports`,
    {
      config: { access: enrolledAgent, takesBatches: true },
      bodyLimit,
      schema: {
        summary: 'Deliver a batch of reports',
        body: reportsBody,
        response: answers(reportsAnswer),
      },
    },
    async (request) => {
      const caller = callerOf(request, 'agent');
      const store = (): Promise<ReportsAnswer> => takeReports(services, caller, request.body);
      return ok(await services.turns.take(caller.organizationId, store));
    },
  );
}
