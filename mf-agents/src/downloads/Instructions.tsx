import type { AgentRelease } from '@redoubt/shared-contracts/downloads';
import {
  AppLink,
  Button,
  Callout,
  Heading,
  Muted,
  Row,
  useHost,
  useOrganization,
} from '@redoubt/shared-ui';
import { CodeBlock, Panel, Time } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { isLoopback } from '../setup/is-loopback';
import type { Enrolment } from './CommandForm';
import { drillCommand, installCommand, uninstallCommand, usesPlainHttp } from './commands';
import { WindowsZipLink } from './Files';
import { NewAgents } from './NewAgents';
import { WINDOWS_DRILL_COMMAND, windowsInstallCommand } from './windows-commands';
import { WindowsPreview } from './WindowsPreview';

const WORDING = {
  service: {
    heading: '1. Install the agent',
    instruction: 'Paste this into a terminal on each host.',
    label: 'Install command',
    drill: 'Run a drill on the host.',
  },
  windows: {
    heading: '1. Install the agent',
    instruction:
      'Run this in the unpacked folder, as the system or as an administrator. It asks nothing, and exits with 0 once the agent runs.',
    label: 'Install command',
    drill: 'Run a drill on the host, as an administrator.',
  },
  trial: {
    heading: '1. Start the agent',
    instruction: 'Paste this into a terminal on the host, and leave it running.',
    label: 'Start command',
    drill: 'Run a drill in a second terminal.',
  },
};

interface InstructionsProps {
  enrolment: Enrolment;
  release: AgentRelease | undefined;
  onRestart: () => void;
}

export function Instructions({ enrolment, release, onRestart }: InstructionsProps): ReactElement {
  const { config } = useHost();
  const { name, organization_type } = useOrganization();
  const { key, kind, customerId } = enrolment;
  const isWindows = enrolment.system === 'windows';
  const words = WORDING[isWindows ? 'windows' : kind];
  const secret = key.secret ?? '';
  const command = isWindows
    ? windowsInstallCommand(config.public_url, secret, enrolment)
    : installCommand(config, secret, enrolment);
  return (
    <>
      <Panel>
        <Heading>{words.heading}</Heading>
        {isWindows && <WindowsPreview />}
        {isWindows && release && (
          <Muted as="p">
            Unpack <WindowsZipLink release={release} /> on each host, or have your RMM do so, in a
            folder that only administrators can write to.
          </Muted>
        )}
        <Muted>
          {words.instruction} Its key is shown only now, and expires{' '}
          {key.expires_at && <Time value={key.expires_at} />}; an agent that has enrolled no longer
          needs it.
        </Muted>
        <CodeBlock label={words.label} text={command} />
        {organization_type === 'mssp' && (
          <Callout>
            This key can enrol hosts in any customer of {name}. For a command to hand to a customer,
            open Downloads in that customer.
          </Callout>
        )}
        {isLoopback(config.public_url) && (
          <Callout>
            This address works only on the server&apos;s own machine. For other hosts, its operator
            sets HOST and REDOUBT_PUBLIC_URL.
          </Callout>
        )}
        {usesPlainHttp(config) && (
          <Callout intent="warning">
            This command uses no HTTPS, so anyone on the network can read or alter what the host
            downloads, sends and receives.
          </Callout>
        )}
        <NewAgents since={key.created_at} customerId={customerId || undefined} />
      </Panel>
      <Panel>
        <Heading>2. See an alert</Heading>
        <Muted>{words.drill} It makes a few files of its own, scrambles them, and cleans up.</Muted>
        <CodeBlock
          label="Drill command"
          text={isWindows ? WINDOWS_DRILL_COMMAND : drillCommand(kind)}
        />
        {kind === 'trial' && (
          <>
            <Muted>When you have seen enough, this removes the agent again.</Muted>
            <CodeBlock label="Command to remove the trial" text={uninstallCommand(kind)} />
          </>
        )}
        <Row>
          <AppLink to={customerId ? `/alerts?org=${customerId}` : '/alerts'} button="primary">
            Go to the queue
          </AppLink>
          <Button onClick={onRestart}>Make another command</Button>
        </Row>
      </Panel>
    </>
  );
}
