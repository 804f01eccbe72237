import type { Terms as TermsText, User } from '@redoubt/shared-contracts/auth';
import {
  AppLink,
  Button,
  Caption,
  FailedState,
  Form,
  Spinner,
  Stack,
  SubmitButton,
  tokens,
  useForm,
  useHost,
  useSession,
} from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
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
  const form = useForm({
    initial: {},
    onSubmit: async () =>
      session.update(await request<User>({ method: 'PUT', path: '/clickwrap/accept', body: {} })),
  });
  return (
    <Form form={form}>
      <SubmitButton form={form}>Accept the terms</SubmitButton>
      <Button onClick={session.end}>Decline and log out</Button>
    </Form>
  );
}

export function Terms(): ReactElement {
  const accepted = useSession().user.latest_clickwrap_accepted === 1;
  const { data, error, refetch } = useAnswer<TermsText>('/clickwrap');
  if (error)
    return (
      <FailedState title="The terms could not be loaded" cause={error.message} onRetry={refetch} />
    );
  if (!data) return <Spinner aria-label="Loading" />;
  return (
    <Step
      title="Terms of service"
      lead={accepted ? 'You have accepted these terms.' : 'Read and accept them to continue.'}
    >
      <Paper role="region" aria-label="Text of the terms" tabIndex={0}>
        {data.text.split(/\r?\n\s*\n/).map((paragraph, index) => (
          <p key={index}>{paragraph}</p>
        ))}
        <Caption>Version {data.version}</Caption>
      </Paper>
      {accepted ? (
        <AppLink to="/" button="primary">
          Back to the console
        </AppLink>
      ) : (
        <Acceptance />
      )}
    </Step>
  );
}
