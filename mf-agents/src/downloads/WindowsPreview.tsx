import { WINDOWS, WINDOWS_PREVIEW } from '@redoubt/shared-contracts/windows';
import type { AgentArchive, AgentRelease } from '@redoubt/shared-contracts/downloads';
import { Callout, Muted } from '@redoubt/shared-ui';
import { CodeBlock } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

export function windowsArchiveOf({ archives }: AgentRelease): AgentArchive | undefined {
  return archives.find(({ platform }) => platform === WINDOWS);
}

/** A mirror may hold a zip that this server does not know of. */
export function lacksWindowsNode(release: AgentRelease): boolean {
  return !release.elsewhere && !windowsArchiveOf(release);
}

export function WindowsPreview(): ReactElement {
  return (
    <Callout title={`${WINDOWS_PREVIEW}.`}>
      On Windows, isolation and kept copies are not offered. An alert&apos;s damage list says what
      to restore from your backup.
    </Callout>
  );
}

export function SupplyWindowsNode(): ReactElement {
  return (
    <>
      <Muted as="p">
        There is no zip for Windows yet, as this server has no Node for Windows. Its operator
        downloads the Windows x64 zip of Node 22 from nodejs.org, and adds it on the server. No
        restart is needed.
      </Muted>
      <CodeBlock
        label="Command to add Node for Windows"
        text="redoubt runtime add node-v22.11.0-win-x64.zip"
      />
    </>
  );
}
