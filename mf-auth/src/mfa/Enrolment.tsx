import type { QrCode, RecoveryCodes, User } from '@redoubt/shared-contracts/auth';
import {
  Form,
  Heading,
  Muted,
  PasswordField,
  Row,
  Stack,
  SubmitButton,
  tokens,
  useForm,
  useHost,
  useSession,
} from '@redoubt/shared-ui';
import { CodeBlock, Panel } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { styled } from 'styled-components';
import { SsoSessionNote } from '../account/SsoSessionNote';
import { AccountHint } from '../password/AccountHint';
import { CodeField, codeProblem } from './CodeField';

const Narrow = styled(Stack)`
  flex: 1 1 18rem;
  max-width: 26rem;
`;

const QrImage = styled.img`
  border-radius: ${tokens.borderRadiusLarge};
  image-rendering: pixelated;
`;

function PasswordStep({ onSecret }: { onSecret: (qr: QrCode) => void }): ReactElement {
  const { request } = useHost();
  const { user, loginType } = useSession();
  const form = useForm({
    initial: { password: '' },
    validate: ({ password }) => ({
      password: user.has_password && !password && 'Enter your password',
    }),
    async onSubmit({ password }) {
      onSecret(
        await request<QrCode>({
          method: 'POST',
          path: '/qrcode',
          body: { password: password || undefined, login_type: loginType.type },
        }),
      );
    },
  });
  return (
    <Panel>
      <Heading>Add an authenticator</Heading>
      <Muted>
        Any app that makes time-based codes will do, and so will most password managers.
      </Muted>
      <Narrow style={{ flex: 'none' }}>
        <Form form={form}>
          <AccountHint email={user.email} />
          {user.has_password && (
            <PasswordField
              {...form.field('password')}
              label="Password"
              autoComplete="current-password"
              autoFocus
            />
          )}
          <Row>
            <SubmitButton form={form}>Show the QR code</SubmitButton>
          </Row>
        </Form>
      </Narrow>
    </Panel>
  );
}

interface EnrolmentProps {
  onEnrolled: (recoveryCodes: string[]) => void;
}

function ScanStep({ qr, onEnrolled }: EnrolmentProps & { qr: QrCode }): ReactElement {
  const { request, session, notify } = useHost();
  const form = useForm({
    initial: { otp: '' },
    validate: ({ otp }) => ({ otp: codeProblem(otp) }),
    async onSubmit({ otp }) {
      const { codes } = await request<RecoveryCodes>({
        method: 'POST',
        path: '/verify_otp',
        body: { otp },
      });
      const user = await request<User>({
        method: 'POST',
        path: '/setup_mfa',
        body: { mfa_enabled: true, otp },
      });
      onEnrolled(codes);
      session.update(user);
      notify({
        kind: 'success',
        message: 'Multi-factor Authentication has been activated successfully',
      });
    },
  });
  return (
    <Panel>
      <Heading>Scan this with your authenticator</Heading>
      <Row $gap="large" style={{ alignItems: 'start' }}>
        <QrImage src={qr.image} width={200} height={200} alt="QR code for your authenticator" />
        <Narrow>
          <Muted>Or type this secret into the app:</Muted>
          <CodeBlock label="Secret" text={qr.secret} />
          <Form form={form}>
            <CodeField {...form.field('otp')} autoFocus />
            <Row>
              <SubmitButton form={form}>Turn on</SubmitButton>
            </Row>
          </Form>
        </Narrow>
      </Row>
    </Panel>
  );
}

export function Enrolment({ onEnrolled }: EnrolmentProps): ReactElement {
  const [qr, setQr] = useState<QrCode | null>(null);
  if (useSession().user.sso_session)
    return (
      <Panel>
        <SsoSessionNote toChange="add an authenticator" />
      </Panel>
    );
  return qr ? <ScanStep qr={qr} onEnrolled={onEnrolled} /> : <PasswordStep onSecret={setQr} />;
}
