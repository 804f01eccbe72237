import type { AgentRelease } from '@redoubt/shared-contracts/downloads';
import { LockClosedRegular } from '@fluentui/react-icons/svg/lock-closed';
import {
  Callout,
  EmptyState,
  Heading,
  Loaded,
  Muted,
  useHost,
  useOrganization,
} from '@redoubt/shared-ui';
import { CodeBlock, Page, Panel, useRead } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { Sources } from '../sources/Sources';
import { CommandForm, type Enrolment } from './CommandForm';
import { uninstallCommand, UPGRADE_COMMAND } from './commands';
import { Files } from './Files';
import { Instructions } from './Instructions';
import { WindowsAgent } from './WindowsAgent';

function Connect({ release }: { release: AgentRelease | undefined }): ReactElement {
  const id = useOrganization().entity_id;
  const keys = useRead({ path: '/organization/{id}/api_keys', params: { id } }, ['api_key']);
  const [enrolment, setEnrolment] = useState<Enrolment | null>(null);
  if (enrolment)
    return (
      <Instructions enrolment={enrolment} release={release} onRestart={() => setEnrolment(null)} />
    );
  return (
    <Panel>
      <Heading>Connect an agent</Heading>
      <Loaded source={keys} failed="The API keys could not be loaded">
        {(data) => <CommandForm keys={data} release={release} onCreated={setEnrolment} />}
      </Loaded>
    </Panel>
  );
}

function Maintenance(): ReactElement {
  return (
    <Panel>
      <Heading>On a Linux host that has the service</Heading>
      <Muted>
        Upgrade it in place. It keeps its identity and its options, and needs no key. Add
        --allow-upgrade to do later upgrades from Agents.
      </Muted>
      <CodeBlock label="Upgrade command" text={UPGRADE_COMMAND} />
      <Muted>Remove it, with its decoy files.</Muted>
      <CodeBlock label="Uninstall command" text={uninstallCommand('service')} />
    </Panel>
  );
}

export function Downloads(): ReactElement {
  const { config } = useHost();
  const { name, role, organization_type } = useOrganization();
  const release = useRead({ path: '/downloads' }, []);
  const { data } = release;

  if (data && !data.elsewhere && data.archives.length === 0) {
    return (
      <Page title="Downloads">
        <Callout intent="warning">
          This server has no agent to offer. Its operator builds one with &quot;npm run build&quot;.
        </Callout>
        <Sources />
      </Page>
    );
  }
  return (
    <Page
      title="Downloads"
      description={`Agent ${data?.version ?? config.agent_version}, for Linux and, as a preview, Windows. It will report to ${name}${organization_type === 'mssp' ? ', or to the customer that you choose' : ''}.`}
    >
      {role === 'admin' ? (
        <Connect release={data} />
      ) : (
        <Panel>
          <EmptyState icon={<LockClosedRegular />} title="Only an admin can connect an agent">
            The command carries an enrolment key. Ask an admin of {name} for one.
          </EmptyState>
        </Panel>
      )}
      <Panel>
        <Heading>Files for Linux</Heading>
        <Loaded source={release} failed="The files could not be listed">
          {(loaded) => <Files release={loaded} />}
        </Loaded>
      </Panel>
      <Maintenance />
      {data && <WindowsAgent release={data} />}
      <Sources />
    </Page>
  );
}
