import {
  checkedLink,
  checkLinkBody,
  choosePasswordBody,
  linkParameters,
  mailMeBody,
  resendBody,
  signupBody,
} from '@redoubt/shared-contracts/account-links';
import { loginAnswer } from '@redoubt/shared-contracts/auth';
import { z } from 'zod';
import { anyone } from '../access/access';
import { visitorOf } from '../access/enforce';
import { verifyCaptcha } from '../captcha/verify';
import { answers, answersBare, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { findLink } from './links';
import { requestLink } from './requests';
import { confirmSignup, signUp } from './signup';
import { resetPassword, signInWithLink } from './use-link';

export function accountLinkRoutes(app: App, services: Services): void {
  app.post(
    '/signup',
    {
      config: { access: anyone },
      schema: {
        summary: 'Sign up, and be mailed a link to confirm the address',
        body: signupBody,
        response: answers(z.null()),
      },
    },
    async (request) => {
      await signUp(services, request.body, visitorOf(request));
      return ok(null);
    },
  );

  app.post(
    '/resend_confirmation',
    {
      config: { access: anyone },
      schema: {
        summary: 'Mail the link of a sign-up again',
        body: resendBody,
        response: answers(z.null()),
      },
    },
    async (request) => {
      await requestLink(services, { kind: 'confirm', ...request.body }, visitorOf(request));
      return ok(null);
    },
  );

  app.post(
    '/verify/:token/:uidb',
    {
      config: { access: anyone },
      schema: {
        summary: 'Confirm a sign-up, and sign in',
        params: linkParameters,
        response: answersBare(loginAnswer),
      },
    },
    (request) => confirmSignup(services, request.params, visitorOf(request)),
  );

  app.post(
    '/reset_password',
    {
      config: { access: anyone },
      schema: {
        summary: 'Mail a link to reset the password',
        body: mailMeBody,
        response: answers(z.null()),
      },
    },
    async (request) => {
      const { email, captcha_token } = request.body;
      await verifyCaptcha(services, captcha_token);
      await requestLink(services, { kind: 'reset', email }, visitorOf(request));
      return ok(null);
    },
  );

  app.post(
    '/reset_password/:token/:uidb',
    {
      config: { access: anyone },
      schema: {
        summary: 'Set a new password, and end every session',
        params: linkParameters,
        body: choosePasswordBody,
        response: answers(z.null()),
      },
    },
    async (request) => {
      await resetPassword(services, { ...request.params, ...request.body }, visitorOf(request));
      return ok(null);
    },
  );

  app.post(
    '/session/link',
    {
      config: { access: anyone },
      schema: { summary: 'Mail a link to sign in', body: mailMeBody, response: answers(z.null()) },
    },
    async (request) => {
      const { email, captcha_token } = request.body;
      await verifyCaptcha(services, captcha_token);
      await requestLink(services, { kind: 'session_login', email }, visitorOf(request));
      return ok(null);
    },
  );

  app.post(
    '/session/login/:token/:uidb',
    {
      config: { access: anyone },
      schema: {
        summary: 'Sign in with a mailed link',
        params: linkParameters,
        response: answersBare(loginAnswer),
      },
    },
    (request) =>
      signInWithLink(services, { ...request.params, kind: 'session_login' }, visitorOf(request)),
  );

  app.post(
    '/session/reset_password/:token/:uidb',
    {
      config: { access: anyone },
      schema: {
        summary: "Set a new password with the operator's link, and sign in",
        params: linkParameters,
        body: choosePasswordBody,
        response: answersBare(loginAnswer),
      },
    },
    (request) =>
      signInWithLink(
        services,
        { ...request.params, ...request.body, kind: 'session_reset' },
        visitorOf(request),
      ),
  );

  app.post(
    '/link/check',
    {
      config: { access: anyone },
      schema: {
        summary: 'Whether a link still works, without using it up',
        body: checkLinkBody,
        response: answers(checkedLink),
      },
    },
    async (request) => {
      const { email } = await findLink(
        services,
        request.body.kind,
        request.body,
        visitorOf(request),
      );
      return ok({ email });
    },
  );
}
