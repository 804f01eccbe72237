import type { Terms as TermsText, User } from '@redoubt/shared-contracts/auth';
import {
  AppLink,
  Button,
  Caption,
  Stack,
  tokens,
  useHost,
  useSession,
  Loaded,
} from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { ActionButton } from '../ActionButton';
import { Step } from '../Step';
import { useAnswer } from '../use-answer';

const Paper = styled(Stack)`
  max-height: 45dvh;
  padding: ${tokens.spacingVerticalM};
  overflow-y: auto;
  border: 1px solid ${tokens.colorNeutralStroke2};
  border-radius: ${tokens.borderRadiusLarge};
  white-space: pre-line;
  overflow-wrap: anywhere;
`;

function Acceptance(): ReactElement {
  const { request, session } = useHost();
  const accept = async (): Promise<void> =>
    session.update(await request<User>({ method: 'PUT', path: '/clickwrap/accept', body: {} }));
  return (
    <Stack $gap="small">
      <ActionButton action={accept}>Accept the terms</ActionButton>
      <Button onClick={session.end}>Decline and log out</Button>
    </Stack>
  );
}

export function Terms(): ReactElement {
  const accepted = useSession().user.latest_clickwrap_accepted === 1;
  const answer = useAnswer<TermsText>({ path: '/clickwrap' });
  return (
    <Loaded source={answer} failed="The terms could not be loaded">
      {({ text, version }) => (
        <Step
          title="Terms of service"
          lead={accepted ? 'You have accepted these terms.' : 'Read and accept them to continue.'}
        >
          <Paper role="region" aria-label="Text of the terms" tabIndex={0}>
            {text.split(/\r?\n\s*\n/).map((paragraph, index) => (
              <p key={index}>{paragraph}</p>
            ))}
            <Caption>Version {version}</Caption>
          </Paper>
          {accepted ? (
            <AppLink to="/" button="primary">
              Back to the console
            </AppLink>
          ) : (
            <Acceptance />
          )}
        </Step>
      )}
    </Loaded>
  );
}
