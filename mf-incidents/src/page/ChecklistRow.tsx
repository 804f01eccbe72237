import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { CircleRegular } from '@fluentui/react-icons/svg/circle';
import { ClockRegular } from '@fluentui/react-icons/svg/clock';
import { SubtractRegular } from '@fluentui/react-icons/svg/subtract';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import type { ChecklistStep } from '@redoubt/shared-contracts/incidents';
import { SOURCE_NAMES } from '@redoubt/shared-contracts/source-names';
import { InVariant } from '@redoubt/shared-screens/data';
import { RestoreRunButton } from '@redoubt/shared-screens/fleet';
import { Button, Caption, Row, TextButton, tokens } from '@redoubt/shared-ui';
import { Checkbox, plural, printable, Time } from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { styled } from 'styled-components';
import type { HostProgress, Stage, Step } from '../story/progress';
import type { PartProps } from './use-dialogs';
import { useAnyVariant } from './use-any-variant';

const ICONS: Record<Stage, ReactElement> = {
  done: <CheckmarkCircleFilled color={tokens.colorStatusSuccessForeground1} />,
  waiting: <ClockRegular />,
  ready: <CircleRegular />,
  failed: <WarningFilled color={tokens.colorStatusWarningForeground1} />,
  manual: <CircleRegular />,
  none: <SubtractRegular />,
};

/** A tick box takes the place of the icon. */
const Cell = styled.div`
  display: grid;
  grid-template-columns: 24px minmax(0, 1fr);
  justify-items: start;

  > svg {
    margin-top: 2px;
    font-size: 16px;
  }

  > .fui-Checkbox {
    margin: -6px -8px;
    align-self: start;
  }
`;

interface StepCellProps {
  label: string;
  step: Step;
  tick: { label: string; isTicked: boolean; onChange: (done: boolean) => void } | undefined;
  children?: ReactNode;
}

function StepCell({ label, step, tick, children }: StepCellProps): ReactElement {
  return (
    <td data-label={label}>
      <Cell>
        {tick ? (
          <Checkbox
            aria-label={tick.label}
            checked={tick.isTicked}
            onChange={(_event, { checked }) => tick.onChange(checked === true)}
          />
        ) : (
          ICONS[step.stage]
        )}
        <Row style={{ rowGap: 0, alignItems: 'start' }}>
          {step.stage === 'manual' ? (
            <Caption>{printable(step.text)}</Caption>
          ) : (
            <span>{printable(step.text)}</span>
          )}
          {children}
        </Row>
      </Cell>
    </td>
  );
}

interface ChecklistRowProps extends PartProps {
  progress: HostProgress;
  onTick: (step: ChecklistStep, done: boolean) => void;
  onShowProcesses: (agentId: string) => void;
}

export function ChecklistRow(props: ChecklistRowProps): ReactElement {
  const { incident, mayAct, open, progress, onTick, onShowProcesses } = props;
  const { host, contained, restored, files, lastRestore } = progress;
  const { agent_id, hostname, source, status } = host;
  const variant = useAnyVariant(incident);

  /** Where commands cannot do it, or have not. */
  function tickFor(name: ChecklistStep, { stage }: Step): StepCellProps['tick'] {
    const isTicked = !!host.ticks[name];
    const isAway = status !== 'online' && (stage === 'ready' || stage === 'waiting');
    const isWanted = isTicked || isAway || stage === 'manual' || stage === 'failed';
    if (!mayAct || !isWanted || (name === 'contained' && incident.state === 'closed'))
      return undefined;
    return {
      label: `${printable(hostname)} is ${name}`,
      isTicked,
      onChange: (done) => onTick(name, done),
    };
  }

  return (
    <tr>
      <th scope="row">
        <TextButton onClick={() => onShowProcesses(agent_id)}>
          <strong>{printable(hostname)}</strong>
        </TextButton>
        <Caption as="div">
          <Time value={host.first_event_at} />, {plural(host.alert_count, 'alert')}
          {source !== 'agent' && `, through ${SOURCE_NAMES[source]}`}
        </Caption>
      </th>
      <StepCell label="Contained" step={contained} tick={tickFor('contained', contained)} />
      {restored ? (
        <StepCell label="Restored" step={restored} tick={tickFor('restored', restored)}>
          {mayAct && !!files?.restorable && restored.stage !== 'waiting' && (
            <Button
              size="small"
              aria-label={`Restore ${printable(hostname)}`}
              onClick={() => open({ kind: 'restore', agentId: agent_id })}
            >
              Restore…
            </Button>
          )}
          {lastRestore?.command_id && (
            <InVariant variant={variant}>
              <RestoreRunButton
                run={{
                  organization_id: incident.organization_id,
                  agent_id,
                  hostname,
                  restore_id: lastRestore.command_id,
                  origin: 'command',
                }}
              />
            </InVariant>
          )}
        </StepCell>
      ) : (
        <td />
      )}
    </tr>
  );
}
