import { Form, Row, SubmitButton, TextButton, TextField, useForm } from '@redoubt/shared-ui';
import { useState, type ReactElement } from 'react';
import { useDispatch } from 'react-redux';
import { CodeField, codeProblem } from '../mfa/CodeField';
import { Step } from '../Step';
import { signIn, type Challenge } from './sign-in-flow';
import { useSignInCall } from './use-sign-in-call';

interface ChallengeProps {
  challenge: Challenge;
}

function AuthenticatorForm({ challenge }: ChallengeProps): ReactElement {
  const call = useSignInCall();
  const form = useForm({
    initial: { otp: '' },
    validate: ({ otp }) => ({ otp: codeProblem(otp) }),
    onSubmit: ({ otp }) =>
      call('/login_mfa', { mfa_token: challenge.token, otp }, challenge.loginType),
  });
  return (
    <Form form={form}>
      <CodeField {...form.field('otp')} autoFocus />
      <SubmitButton form={form}>Verify</SubmitButton>
    </Form>
  );
}

function RecoveryForm({ challenge }: ChallengeProps): ReactElement {
  const call = useSignInCall();
  const form = useForm({
    initial: { code: '' },
    validate: ({ code }) => ({ code: !code.trim() && 'Enter one of your recovery codes' }),
    onSubmit: ({ code }) =>
      call('/verify_recovery_code', { mfa_token: challenge.token, code }, challenge.loginType),
  });
  return (
    <Form form={form}>
      <TextField {...form.field('code')} label="Recovery code" autoComplete="off" autoFocus />
      <SubmitButton form={form}>Verify</SubmitButton>
    </Form>
  );
}

export function ChallengeStep({ challenge }: ChallengeProps): ReactElement {
  const [recovering, setRecovering] = useState(false);
  const dispatch = useDispatch();
  const lead = recovering
    ? 'Enter one of the recovery codes that you saved. Each works once.'
    : 'Enter the code that your authenticator app shows.';
  return (
    <Step title="Confirm that it is you" lead={lead}>
      {recovering ? (
        <RecoveryForm challenge={challenge} />
      ) : (
        <AuthenticatorForm challenge={challenge} />
      )}
      <Row $spread>
        <TextButton onClick={() => setRecovering(!recovering)}>
          {recovering ? 'Use your authenticator' : 'Use a recovery code'}
        </TextButton>
        <TextButton onClick={() => dispatch(signIn.actions.abandoned())}>
          Back to sign-in
        </TextButton>
      </Row>
    </Step>
  );
}
