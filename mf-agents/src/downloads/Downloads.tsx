import { LockClosedRegular } from '@fluentui/react-icons/svg/lock-closed';
import {
  AppLink,
  Button,
  Callout,
  EmptyState,
  Heading,
  Loaded,
  Muted,
  Row,
  useHost,
  useOrganization,
} from '@redoubt/shared-ui';
import { CodeBlock, Page, Panel, Time } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { api } from '../api';
import { Arrivals } from './Arrivals';
import { CommandForm, type Invitation } from './CommandForm';
import { DRILL_COMMAND, isLoopback, isPlainHttpBeyondLoopback, startCommand } from './commands';

function Instructions({
  invitation: { key, folder },
  onRestart,
}: {
  invitation: Invitation;
  onRestart: () => void;
}): ReactElement {
  const { config } = useHost();
  return (
    <>
      <Panel>
        <Heading>1. Start the agent</Heading>
        <Muted>
          Paste this into a terminal on the host, and leave it running. Its key is shown only now,
          and expires {key.expires_at && <Time value={key.expires_at} />}; an agent that has
          enrolled no longer needs it.
        </Muted>
        <CodeBlock label="Start command" text={startCommand(config, key.secret ?? '', folder)} />
        {isLoopback(new URL(config.public_url).hostname) && (
          <Callout>
            This address works only on the server&apos;s own machine. For other hosts, its operator
            sets HOST and REDOUBT_PUBLIC_URL.
          </Callout>
        )}
        {isPlainHttpBeyondLoopback(config.public_url) && (
          <Callout intent="warning">
            This console has no HTTPS, so anyone on the network can read or alter what the agent
            sends and receives.
          </Callout>
        )}
        <Arrivals since={key.created_at} />
      </Panel>
      <Panel>
        <Heading>2. See an alert</Heading>
        <Muted>
          Run a drill in a second terminal. It makes a few files of its own, scrambles them, and
          cleans up.
        </Muted>
        <CodeBlock label="Drill command" text={DRILL_COMMAND} />
        <Row>
          <AppLink to="/alerts" button="primary">
            Go to the queue
          </AppLink>
          <Button onClick={onRestart}>Make another command</Button>
        </Row>
      </Panel>
    </>
  );
}

function Connect(): ReactElement {
  const keys = api.useKeysQuery(useOrganization().entity_id);
  const [invitation, setInvitation] = useState<Invitation | null>(null);
  if (invitation)
    return <Instructions invitation={invitation} onRestart={() => setInvitation(null)} />;
  return (
    <Panel>
      <Heading>Connect an agent</Heading>
      <Loaded source={keys} failed="The API keys could not be loaded">
        {(data) => <CommandForm keys={data} onCreated={setInvitation} />}
      </Loaded>
    </Panel>
  );
}

export function Downloads(): ReactElement {
  const { config } = useHost();
  const { name, role } = useOrganization();
  return (
    <Page
      title="Downloads"
      description={`Agent ${config.agent_version}, for Linux hosts with Node 20 or newer. It will report to ${name}.`}
    >
      {role === 'admin' ? (
        <Connect />
      ) : (
        <EmptyState icon={<LockClosedRegular />} title="Only an admin can connect an agent">
          The command carries an enrolment key. Ask an admin of {name} for one.
        </EmptyState>
      )}
    </Page>
  );
}
