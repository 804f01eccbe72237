import type { Agent } from '@redoubt/shared-contracts/agents';
import { isWindowsAgent, WINDOWS_PREVIEW } from '@redoubt/shared-contracts/windows';
import { Callout, Caption, tokens } from '@redoubt/shared-ui';
import type { ReactNode } from 'react';

const SMALL_PRINT = {
  whiteSpace: 'normal',
  fontSize: tokens.fontSizeBase100,
  lineHeight: 1.1,
} as const;

/** Under the host's name in a row. */
export function WindowsPreviewLabel({ agent }: { agent: Agent }): ReactNode {
  if (!isWindowsAgent(agent)) return null;
  return (
    <Caption as="div" style={SMALL_PRINT}>
      {WINDOWS_PREVIEW}
    </Caption>
  );
}

export function WindowsPreviewNotice({ agent }: { agent: Agent }): ReactNode {
  if (!isWindowsAgent(agent)) return null;
  return (
    <Callout title={`${WINDOWS_PREVIEW}.`}>
      This agent offers neither isolation nor kept copies. After an attack, restore the files in its
      damage list from your own backup.
    </Callout>
  );
}
