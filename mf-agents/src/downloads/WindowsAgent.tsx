import type { AgentRelease } from '@redoubt/shared-contracts/downloads';
import { Heading, Muted } from '@redoubt/shared-ui';
import { CodeBlock, Panel } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Archive, WindowsZipLink } from './Files';
import {
  WINDOWS_SELF_TEST_COMMAND,
  WINDOWS_UNINSTALL_COMMAND,
  WINDOWS_UPGRADE_COMMAND,
} from './windows-commands';
import {
  lacksWindowsNode,
  SupplyWindowsNode,
  windowsArchiveOf,
  WindowsPreview,
} from './WindowsPreview';

function Offer({ release }: { release: AgentRelease }): ReactElement {
  const archive = windowsArchiveOf(release);
  return (
    <>
      {archive ? (
        <Archive {...archive} />
      ) : (
        <Muted as="p">
          The mirror has <WindowsZipLink release={release} /> if its operator has put it there.
        </Muted>
      )}
      <Muted>Check on a host what has never run on Windows. It takes a minute.</Muted>
      <CodeBlock label="Self-test for Windows" text={WINDOWS_SELF_TEST_COMMAND} />
      <Muted>
        Upgrade a host from the folder of a newer zip. It keeps its identity and its options.
      </Muted>
      <CodeBlock label="Command to upgrade on Windows" text={WINDOWS_UPGRADE_COMMAND} />
      <Muted>Remove it, with its decoy files. Apps &amp; features does the same.</Muted>
      <CodeBlock label="Command to uninstall on Windows" text={WINDOWS_UNINSTALL_COMMAND} />
    </>
  );
}

export function WindowsAgent({ release }: { release: AgentRelease }): ReactElement {
  return (
    <Panel>
      <Heading>The agent for Windows</Heading>
      <WindowsPreview />
      {lacksWindowsNode(release) ? <SupplyWindowsNode /> : <Offer release={release} />}
    </Panel>
  );
}
