import { ArrowCircleUpFilled } from '@fluentui/react-icons/svg/arrow-circle-up';
import type { Agent } from '@redoubt/shared-contracts/agents';
import { VisuallyHidden } from '@redoubt/shared-ui';
import { printable, Status } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';

export function AgentVersion({ agent }: { agent: Agent }): ReactNode {
  const version = printable(agent.version);
  if (!agent.outdated) return version;
  return (
    <Status
      tone="caution"
      icon={<ArrowCircleUpFilled />}
      title="Old: this server offers a newer agent."
    >
      {version}
      <VisuallyHidden> (old)</VisuallyHidden>
    </Status>
  );
}
