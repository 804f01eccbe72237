/** The sign-in view in each configuration that changes it. The build renders these; no browser runs this file. */
import type { Host } from '@redoubt/shared-contracts/host';
import type { CaseToRender } from '@redoubt/shared-contracts/rendered-ahead';
import { defineRemote } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { CredentialsStep } from './sign-in/CredentialsStep';
import { emailCheck } from './sign-in/email-check';
import { signIn } from './sign-in/sign-in-flow';

/** Without the other views, all of whose code would be bundled for nothing. */
const remote = defineRemote({
  views: { login: async () => CredentialsStep },
  slices: [signIn, emailCheck],
});

const PROVIDER_COUNTS = [0, 1, 2, 3, 4, 5];

async function signInView(
  signup_enabled: boolean,
  providerCount: number,
): Promise<CaseToRender<ReactElement>> {
  const social_providers = Array.from({ length: providerCount }, (_, index) => ({
    id: String(index),
    label: `{{social_providers.${index}.label}}`,
  }));
  const settings = { setup_pending: false, signup_enabled };
  // Rendering reads no more of a host: effects and handlers do not run.
  const host = { config: { ...settings, social_providers }, signal: new AbortController().signal };
  const View = await remote.open('login', host as Host);
  return {
    when: { ...settings, 'social_providers.length': providerCount },
    element: <View onClose={() => undefined} />,
  };
}

export function cases(): Promise<CaseToRender<ReactElement>[]> {
  return Promise.all(
    [false, true].flatMap((signup) => PROVIDER_COUNTS.map((count) => signInView(signup, count))),
  );
}
