import type { SettingKey } from '@redoubt/shared-contracts/agent-settings';
import type { Agent } from '@redoubt/shared-contracts/agents';
import { isWindowsAgent, isWindowsEntry } from '@redoubt/shared-contracts/windows';
import { Button, Callout, Caption, ignoreReportedError } from '@redoubt/shared-ui';
import {
  DrawerSection,
  Facts,
  Mono,
  PathText,
  printable,
  Time,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Line, Lines, useVariant } from '../../data';
import { processLabel } from '../command-wording';
import { problemsOf } from './agent-problems';
import { AgentClients } from './AgentClients';
import { CopiesSection } from './AgentCopies';
import { AgentState } from './AgentState';
import type { AgentSectionProps } from './definition';
import { AgentVersion } from './AgentVersion';
import { Protection } from './Protection';
import { useUpdateAgents } from './use-update-agents';
import { WindowsPreviewNotice } from './WindowsPreview';

function policyTitle({ policy_applied, policy_shortfall }: Agent): string {
  if (policy_shortfall) return 'Policy, of which this agent can take only a part';
  return policy_applied ? 'Policy, in force' : 'Policy, not yet confirmed by the agent';
}

/** Those of its own system, which are all that it is sent. */
function exclusionsOf(agent: Agent): string[] {
  return agent.settings.exclusions.filter((entry) =>
    isWindowsAgent(agent) ? !entry.startsWith('/') : !isWindowsEntry(entry),
  );
}

export function AgentOverview({ agent, onTask }: AgentSectionProps): ReactElement {
  const update = useUpdateAgents();
  const { settings, own_settings, suspended_processes } = agent;
  const modeKey = useVariant().alertOnlyKey;
  const isRevoked = agent.status === 'revoked';
  const onProcess = isRevoked ? undefined : onTask;
  const own = (key: SettingKey, text: string): string =>
    own_settings.includes(key) ? `${text} (set for this host)` : text;
  const remedies = onTask && {
    isolated: (
      <Button
        size="small"
        onClick={() => onTask({ kind: 'command', type: 'release', agents: [agent] })}
      >
        Release…
      </Button>
    ),
    cloned: (
      <Button
        size="small"
        onClick={() => void update([agent], { cloned: false }).catch(ignoreReportedError)}
      >
        Clear the flag
      </Button>
    ),
  };
  return (
    <>
      <WindowsPreviewNotice agent={agent} />
      {problemsOf(agent).map(({ cause, remedy, kind }, index) => (
        <Callout key={index} intent="warning" title={cause} actions={kind && remedies?.[kind]}>
          {remedy}
        </Callout>
      ))}
      {suspended_processes.length > 0 && (
        <DrawerSection title={isRevoked ? 'Suspended when it was revoked' : 'Suspended processes'}>
          {isRevoked && (
            <span>
              No command reaches a revoked agent. On the host, resume each of these and its children
              with {isWindowsAgent(agent) ? 'Resource Monitor' : 'kill -CONT'}, or enrol the host
              again with a new key.
            </span>
          )}
          <Lines aria-label="Suspended processes">
            {suspended_processes.map((process) => (
              <Line key={process.pid}>
                <strong title={process.script ?? process.path}>
                  {printable(processLabel(process))}
                </strong>
                <Caption>process {process.pid}</Caption>
                {onProcess && (
                  <Button
                    size="small"
                    onClick={() => onProcess({ kind: 'process', type: 'resume', agent, process })}
                  >
                    Resume…
                  </Button>
                )}
                {onProcess && (
                  <Button
                    size="small"
                    onClick={() => onProcess({ kind: 'process', type: 'kill', agent, process })}
                  >
                    Kill…
                  </Button>
                )}
              </Line>
            ))}
          </Lines>
        </DrawerSection>
      )}
      <AgentClients agent={agent} mayAct={!!onTask} />
      <Facts
        facts={{
          Status: <AgentState status={agent.status} />,
          Protection: <Protection agent={agent} explained />,
          Customer: agent.organization_name,
          'Host name': agent.name && printable(agent.hostname),
          Tags: agent.tags.join(', '),
          'Isolated until': agent.isolated_until && <Time value={agent.isolated_until} exact />,
          'Last poll': agent.last_poll && <Time value={agent.last_poll} exact />,
          Enrolled: <Time value={agent.enrolled_at} exact />,
          System: `${agent.system} (${agent.architecture})`,
          Version: agent.version && <AgentVersion agent={agent} />,
          Sensor: agent.coverage?.sensor,
          Id: <Mono>{agent.entity_id}</Mono>,
        }}
      />
      <CopiesSection agent={agent} />
      <DrawerSection title={policyTitle(agent)}>
        <Facts
          facts={{
            'Alert-only mode': own(modeKey, agent.alert_only_mode ? 'On' : 'Off'),
            Sensitivity: own(
              'sensitivity',
              settings.sensitivity.replace(/^./, (first) => first.toUpperCase()),
            ),
            Decoys: own('decoys', settings.decoys ? 'On' : 'Off'),
            Exclusions: own('exclusions', exclusionsOf(agent).join(', ') || 'none'),
          }}
        />
      </DrawerSection>
      <DrawerSection title="Watched folders">
        {agent.coverage?.folders.map((folder) => (
          <PathText key={folder} path={folder} copy />
        ))}
      </DrawerSection>
    </>
  );
}
