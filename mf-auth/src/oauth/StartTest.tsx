import type { IdentityProvider } from '@redoubt/shared-contracts/identity';
import { AppLink, useSearchParams, Loaded } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { ActionButton } from '../ActionButton';
import { Step } from '../Step';
import { useAnswer } from '../use-answer';
import { useDeparture } from './use-departure';

/** Where the test button of an organization's sign-in settings leads. */
export function StartTest(): ReactElement {
  const organization = useSearchParams()[0].get('org') ?? '';
  const depart = useDeparture();
  const answer = useAnswer<IdentityProvider | null>({
    path: '/organization/identity_provider',
    query: { organization_id: organization },
  });
  return (
    <Loaded source={answer} failed="The identity provider could not be loaded">
      {(provider) => (
        <Step
          title="Test single sign-on"
          lead={
            provider
              ? `You sign in at ${provider.issuer} and come back. Your session here does not change.`
              : 'This organization has no identity provider.'
          }
        >
          {provider && (
            <ActionButton
              action={() => depart(provider.authorization, { to: 'test', organization })}
            >
              Continue with {provider.label}
            </ActionButton>
          )}
          <AppLink to="/users/sign-in">Back to the settings</AppLink>
        </Step>
      )}
    </Loaded>
  );
}
