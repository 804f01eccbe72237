import {
  loginAnswer,
  loginBody,
  loginMfaBody,
  recoveryCodeBody,
  setupBody,
  terms,
  updatePasswordBody,
  user,
} from '@redoubt/shared-contracts/auth';
import { z } from 'zod';
import { anyone, signedIn } from '../access/access';
import { addressOf, callerOf } from '../access/enforce';
import { answers, answersBare, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { presentUser } from './account';
import { setUpOwner } from './first-run';
import { changePassword } from './password';
import { endSession } from './sessions';
import { signInWithPassword, signInWithSecondFactor } from './sign-in';
import { acceptTerms } from './terms';

export function accountRoutes(app: App, services: Services): void {
  app.post(
    '/setup',
    {
      config: { access: anyone },
      schema: { summary: 'Set up the owner', body: setupBody, response: answersBare(loginAnswer) },
    },
    (request) => setUpOwner(services, request.body, addressOf(request)),
  );

  app.post(
    '/login',
    {
      config: { access: anyone },
      schema: { summary: 'Sign in', body: loginBody, response: answersBare(loginAnswer) },
    },
    (request) => signInWithPassword(services, request.body, addressOf(request)),
  );

  app.post(
    '/login_mfa',
    {
      config: { access: anyone },
      schema: {
        summary: 'Finish signing in with an authenticator code',
        body: loginMfaBody,
        response: answersBare(loginAnswer),
      },
    },
    (request) => signInWithSecondFactor(services, request.body, addressOf(request)),
  );

  app.post(
    '/verify_recovery_code',
    {
      config: { access: anyone },
      schema: {
        summary: 'Finish signing in with a recovery code',
        body: recoveryCodeBody,
        response: answersBare(loginAnswer),
      },
    },
    (request) => signInWithSecondFactor(services, request.body, addressOf(request)),
  );

  app.post(
    '/logout',
    {
      config: { access: signedIn('none') },
      schema: { summary: 'End this session', response: answers(z.null()) },
    },
    async (request) => {
      await endSession(services, callerOf(request, 'user'));
      return ok(null);
    },
  );

  app.get(
    '/user',
    {
      config: { access: signedIn('none') },
      schema: { summary: 'The signed-in user', response: answers(user) },
    },
    async (request) => ok(await presentUser(services, callerOf(request, 'user').account)),
  );

  app.get(
    '/clickwrap',
    {
      config: { access: anyone },
      schema: { summary: 'The terms of service', response: answers(terms) },
    },
    async () => ok(services.config.terms),
  );

  app.put(
    '/clickwrap/accept',
    {
      config: { access: signedIn('none') },
      schema: { summary: 'Accept the terms of service', response: answers(user) },
    },
    async (request) => {
      const accepted = await acceptTerms(services, callerOf(request, 'user'));
      return ok(await presentUser(services, accepted));
    },
  );

  app.put(
    '/update_password',
    {
      config: { access: signedIn('terms') },
      schema: {
        summary: 'Change the password, and end all other sessions',
        body: updatePasswordBody,
        response: answers(z.null()),
      },
    },
    async (request) => {
      await changePassword(services, callerOf(request, 'user'), request.body);
      return ok(null);
    },
  );
}
