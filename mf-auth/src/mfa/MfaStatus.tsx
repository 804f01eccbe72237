import { ShieldCheckmarkFilled } from '@fluentui/react-icons/svg/shield-checkmark';
import type { User } from '@redoubt/shared-contracts/auth';
import {
  Button,
  Heading,
  Muted,
  PasswordField,
  Row,
  useForm,
  useHost,
  useSession,
} from '@redoubt/shared-ui';
import { FormDialog, Panel, Status } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { CodeField, codeProblem } from './CodeField';

function TurnOffDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { request, session, notify } = useHost();
  const form = useForm({
    initial: { password: '', otp: '' },
    validate: ({ password, otp }) => ({
      password: !password && 'Enter your password',
      otp: codeProblem(otp),
    }),
    async onSubmit(proof) {
      session.update(
        await request<User>({
          method: 'POST',
          path: '/setup_mfa',
          body: { mfa_enabled: false, ...proof },
        }),
      );
      notify({
        kind: 'success',
        message: 'Multi-factor Authentication has been deactivated successfully',
      });
    },
  });
  return (
    <FormDialog
      title="Turn off multi-factor authentication?"
      form={form}
      submitLabel="Turn off"
      destructive
      onClose={onClose}
    >
      <Muted>Your authenticator and your recovery codes stop working.</Muted>
      <PasswordField {...form.field('password')} label="Password" autoComplete="current-password" />
      <CodeField {...form.field('otp')} />
    </FormDialog>
  );
}

export function MfaStatus(): ReactElement {
  const { user } = useSession();
  const [turningOff, setTurningOff] = useState(false);
  return (
    <Panel>
      <Heading>
        <Status tone="good" icon={<ShieldCheckmarkFilled />}>
          Your authenticator is on
        </Status>
      </Heading>
      {user.mfa_required ? (
        <Muted>It is required for your account, so it cannot be turned off.</Muted>
      ) : (
        <Row>
          <Button onClick={() => setTurningOff(true)}>Turn off</Button>
        </Row>
      )}
      {turningOff && <TurnOffDialog onClose={() => setTurningOff(false)} />}
    </Panel>
  );
}
