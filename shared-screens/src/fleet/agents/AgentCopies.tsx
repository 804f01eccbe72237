import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import type { Agent, AgentCopies } from '@redoubt/shared-contracts/agents';
import { isWindowsAgent, WINDOWS_NO_COPIES } from '@redoubt/shared-contracts/windows';
import { Callout, Caption, Muted } from '@redoubt/shared-ui';
import {
  DrawerSection,
  formatCount,
  plural,
  printable,
  Status,
} from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { Meter } from '../../data';

const STATES: Record<AgentCopies['state'], { label: string; sentence: string }> = {
  on: { label: 'On', sentence: 'It keeps each file before it is changed.' },
  off: { label: 'Off', sentence: 'It keeps none: the setting "Keep copies of files" is off.' },
  starting: { label: 'Starting', sentence: 'The setting is on, and the agent keeps none yet.' },
  unavailable: { label: 'Unavailable', sentence: 'The setting is on, but it cannot keep any.' },
  too_old: { label: 'Agent too old', sentence: 'It keeps none: upgrade the agent from Downloads.' },
  no_agent: { label: 'No agent', sentence: 'It keeps none: the host only ships its logs.' },
};

const MEGABYTE = 2 ** 20;

function sizeText(bytes: number): string {
  if (bytes > 0 && bytes < MEGABYTE) return `${formatCount(Math.ceil(bytes / 1024))} kB`;
  return `${formatCount(Math.round(bytes / MEGABYTE))} MB`;
}

function percentFull({ used_bytes, budget_bytes }: AgentCopies): number {
  return budget_bytes > 0 ? Math.round((100 * used_bytes) / budget_bytes) : 0;
}

export function CopiesState({ agent }: { agent: Agent }): ReactNode {
  const { copies } = agent;
  if (!copies) return null;
  if (isWindowsAgent(agent))
    return (
      <Muted title={`${WINDOWS_NO_COPIES.cause} ${WINDOWS_NO_COPIES.cure}`}>Not offered</Muted>
    );
  const { state, problem } = copies;
  const { label, sentence } = STATES[state];
  const title = printable(problem ? `${problem.cause} ${problem.cure}` : sentence);
  if (state !== 'on' && state !== 'unavailable') return <Muted title={title}>{label}</Muted>;
  const isWell = state === 'on' && !problem;
  return (
    <Status
      tone={isWell ? 'good' : 'warning'}
      icon={isWell ? <CheckmarkCircleFilled /> : <WarningFilled />}
      title={title}
    >
      {state === 'on' ? `${label}, ${percentFull(copies)}% full` : label}
    </Status>
  );
}

export function CopiesSection({ agent }: { agent: Agent }): ReactNode {
  const { copies, settings } = agent;
  // The notice at the top of its details says so.
  if (!copies || isWindowsAgent(agent)) return null;
  const { state, problem, used_bytes, held_bytes, budget_bytes } = copies;
  return (
    <DrawerSection title="Copies of files">
      <span>{STATES[state].sentence}</span>
      {problem && (
        <Callout intent="warning" title={printable(problem.cause)}>
          {printable(problem.cure)}
        </Callout>
      )}
      {budget_bytes > 0 && (state === 'on' || used_bytes > 0) && (
        <Meter role="meter" label="Space used by copies" value={used_bytes} max={budget_bytes} />
      )}
      {(state === 'on' || used_bytes > 0) && (
        <Caption>
          {sizeText(used_bytes)} {budget_bytes > 0 && `of ${sizeText(budget_bytes)} `}used, of which{' '}
          {sizeText(held_bytes)} for alerts.{' '}
          {state === 'on' &&
            `It keeps files of up to ${formatCount(settings.copies_max_file_mb)} MB, for ${plural(settings.copies_minutes, 'minute')} unless an alert names them.`}
        </Caption>
      )}
    </DrawerSection>
  );
}
