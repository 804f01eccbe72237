import type { ChecklistStep } from '@redoubt/shared-contracts/incidents';
import { InlinePager } from '@redoubt/shared-screens/data';
import { Button, Caption, ignoreReportedError, Row, tokens, useHost } from '@redoubt/shared-ui';
import { formatCount, plural, Select, useChange } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { styled } from 'styled-components';
import { callTo } from '../story/call-to';
import type { HostProgress } from '../story/progress';
import { ChecklistRow } from './ChecklistRow';
import { goToSection, Section } from './Section';
import type { PartProps } from './use-dialogs';
import { usePage } from './use-page';

const HOSTS_SHOWN = 25;
const STEPS: ChecklistStep[] = ['contained', 'restored'];

const Table = styled.table`
  width: 100%;
  border-collapse: collapse;
  table-layout: fixed;

  th,
  td {
    padding: ${tokens.spacingVerticalXS} ${tokens.spacingHorizontalM} ${tokens.spacingVerticalXS} 0;
    text-align: start;
    vertical-align: top;
  }

  tbody th {
    font-weight: inherit;
  }

  tbody tr {
    border-top: 1px solid ${tokens.colorNeutralStroke2};
  }

  @media (max-width: 640px) {
    thead {
      display: none;
    }

    tbody tr {
      display: grid;
    }

    td::before {
      content: attr(data-label);
      font-size: ${tokens.fontSizeBase200};
    }
  }
`;

const isLeft = (each: HostProgress, step: ChecklistStep): boolean =>
  !['done', 'none'].includes(each[step]?.stage ?? 'none');

type ChecklistProps = PartProps & {
  progress: HostProgress[];
  onShowProcesses: (agentId: string) => void;
};

export function Checklist({ progress, ...props }: ChecklistProps): ReactElement {
  const { incident, mayAct } = props;
  const { notify } = useHost();
  const change = useChange('incident');
  const [filter, setFilter] = useState<ChecklistStep | ''>('');
  const { shown, pager } = usePage(
    filter ? progress.filter((each) => isLeft(each, filter)) : progress,
    HOSTS_SHOWN,
  );
  const leftFor = (step: ChecklistStep): number =>
    progress.filter((each) => isLeft(each, step)).length;

  const tick = (agent_ids: string[], step: ChecklistStep, done: boolean): Promise<unknown> =>
    change({
      ...callTo(incident),
      path: '/incidents/{entity_id}/checklist',
      body: { agent_ids, step, done },
    });

  function tickAll(ids: string[], step: ChecklistStep): void {
    // The button is about to go, and would take the keyboard's focus with it.
    goToSection('checklist');
    const undo = {
      label: 'Undo',
      run: () => void tick(ids, step, false).catch(ignoreReportedError),
    };
    tick(ids, step, true).then(
      () =>
        notify({
          kind: 'success',
          message: `Ticked ${plural(ids.length, 'host')} as ${step}.`,
          action: undo,
        }),
      ignoreReportedError,
    );
  }

  const select = (
    <Select
      size="small"
      aria-label="Hosts shown"
      value={filter}
      onChange={(_event, { value }) => setFilter(value as ChecklistStep)}
    >
      <option value="">All hosts ({formatCount(progress.length)})</option>
      {STEPS.map((step) => (
        <option key={step} value={step}>
          Not {step} ({formatCount(leftFor(step))})
        </option>
      ))}
    </Select>
  );
  return (
    <Section id="checklist" title="Checklist" actions={select}>
      <Row>
        {STEPS.map((step) => {
          const ids = progress
            .filter((each) => each[step]?.stage === 'manual')
            .map(({ host }) => host.agent_id);
          const isOffered =
            mayAct && ids.length > 1 && (step === 'restored' || incident.state !== 'closed');
          return (
            isOffered && (
              <Button key={step} size="small" onClick={() => tickAll(ids, step)}>
                Tick {plural(ids.length, 'host')} as {step} by hand
              </Button>
            )
          );
        })}
      </Row>
      {shown.length === 0 ? (
        <Caption>No host is left.</Caption>
      ) : (
        <Table aria-label="Hosts">
          <thead>
            <tr>
              <th scope="col">Affected</th>
              <th scope="col">Contained</th>
              <th scope="col">Restored</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((each) => (
              <ChecklistRow
                key={each.host.agent_id}
                {...props}
                progress={each}
                onTick={(step, done) =>
                  void tick([each.host.agent_id], step, done).catch(ignoreReportedError)
                }
              />
            ))}
          </tbody>
        </Table>
      )}
      <InlinePager itemsLabel="Hosts" {...pager} />
    </Section>
  );
}
