import type { LoginAnswer } from '@redoubt/shared-contracts/auth';
import type { Host } from '@redoubt/shared-contracts/host';
import type { Grant, LoginMethod, SsoTestResult } from '@redoubt/shared-contracts/identity';
import { NORMAL_LOGIN, type Answered } from '../sign-in/sign-in-flow';
import type { Errand } from './code-flow';

export type Outcome = { signIn: Answered } | { linked: LoginMethod } | { tested: SsoTestResult };

/** Hands a provider's code to the server, at the route that the errand calls for. */
export async function finishErrand(
  { request }: Host,
  { party, purpose }: Errand,
  grant: Grant,
): Promise<Outcome> {
  const social = 'social' in party ? party.social : null;
  const post = <Data>(path: string, more: object = {}, organization?: string): Promise<Data> =>
    request<Data>({
      method: 'POST',
      path,
      organization,
      quiet: true,
      body: { ...grant, ...(social ? {} : party), ...more },
    });

  switch (purpose.to) {
    case 'link':
      return { linked: await post(social ? `/social/${social}/link` : '/oauth/link') };
    case 'test':
      return { tested: await post('/oauth/test', {}, purpose.organization) };
    case 'answer-challenge': {
      const answer = await post<LoginAnswer>(`/social/${social}`, { mfa_token: purpose.mfa_token });
      return { signIn: { answer, loginType: purpose.loginType } };
    }
    default: {
      const invitation = purpose.to === 'accept' ? purpose.invitation : undefined;
      const answer = await post<LoginAnswer>(social ? `/social/${social}` : '/oauth/login', {
        invitation,
      });
      return {
        signIn: { answer, loginType: social ? { type: 'social', provider: social } : NORMAL_LOGIN },
      };
    }
  }
}

/** Where an errand was started from. */
export function wayBack(errand: Errand | null): string {
  const purpose = errand?.purpose;
  if (purpose?.to === 'link') return '/account';
  if (purpose?.to === 'test') return `/users/sign-in?org=${purpose.organization}`;
  return purpose?.to === 'accept'
    ? `/invitation?${new URLSearchParams(purpose.invitation).toString()}`
    : '/login';
}
