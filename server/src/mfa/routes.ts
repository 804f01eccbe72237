import {
  qrCode,
  qrCodeBody,
  recoveryCodes,
  renewCodesBody,
  setupMfaBody,
  user,
  verifyOtpBody,
} from '@redoubt/shared-contracts/auth';
import { accountHolder } from '../access/access';
import { callerOf } from '../access/enforce';
import { presentUser } from '../accounts/account';
import { answers, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import {
  beginEnrolment,
  renewRecoveryCodes,
  turnMfaOff,
  turnMfaOn,
  verifyEnrolment,
} from './enrolment';

export function mfaRoutes(app: App, services: Services): void {
  app.post(
    '/qrcode',
    {
      config: { access: accountHolder },
      schema: {
        summary: 'Begin to enrol an authenticator',
        body: qrCodeBody,
        response: answers(qrCode),
      },
    },
    async (request) =>
      ok(await beginEnrolment(services, callerOf(request, 'user'), request.body.password)),
  );

  app.post(
    '/verify_otp',
    {
      config: { access: accountHolder },
      schema: {
        summary: 'Check the new authenticator, and get recovery codes',
        body: verifyOtpBody,
        response: answers(recoveryCodes),
      },
    },
    async (request) =>
      ok(await verifyEnrolment(services, callerOf(request, 'user'), request.body.otp)),
  );

  app.post(
    '/setup_mfa',
    {
      config: { access: accountHolder },
      schema: { summary: 'Turn MFA on or off', body: setupMfaBody, response: answers(user) },
    },
    async (request) => {
      const turn = request.body.mfa_enabled ? turnMfaOn : turnMfaOff;
      const changed = await turn(services, callerOf(request, 'user'), request.body);
      return ok(await presentUser(services, changed, null));
    },
  );

  app.post(
    '/recovery_codes',
    {
      config: { access: accountHolder },
      schema: {
        summary: 'Replace the recovery codes',
        body: renewCodesBody,
        response: answers(recoveryCodes),
      },
    },
    async (request) =>
      ok(await renewRecoveryCodes(services, callerOf(request, 'user'), request.body.otp)),
  );
}
