import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { CircleRegular } from '@fluentui/react-icons/svg/circle';
import { ClockRegular } from '@fluentui/react-icons/svg/clock';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import { Button, Caption, Stack, tokens } from '@redoubt/shared-ui';
import { Dialog, Facts, Status } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useSelector } from 'react-redux';
import { styled } from 'styled-components';
import { useBranding } from '../appearance/use-branding';
import { useConfig } from '../core/config';
import { selectAfterReload } from './releases';
import type { RemoteStatus } from './remote-loader';
import { useRemoteStatuses } from './remotes-context';

const STATES = {
  idle: { tone: 'neutral', icon: <CircleRegular />, children: 'Not loaded yet' },
  loading: { tone: 'neutral', icon: <ClockRegular />, children: 'Loading' },
  running: { tone: 'good', icon: <CheckmarkCircleFilled />, children: 'Running' },
  failed: { tone: 'warning', icon: <WarningFilled />, children: 'Unavailable' },
} as const;

const Table = styled.table`
  width: 100%;
  border-collapse: collapse;

  th,
  td {
    padding: ${tokens.spacingVerticalSNudge} ${tokens.spacingHorizontalM}
      ${tokens.spacingVerticalSNudge} 0;
    border-bottom: 1px solid ${tokens.colorNeutralStroke2};
    text-align: start;
    vertical-align: top;
  }

  th {
    font-weight: ${tokens.fontWeightSemibold};
    overflow-wrap: normal;
  }
`;

function RemoteRow({ release, state, cause }: RemoteStatus): ReactElement {
  const next = useSelector(selectAfterReload)?.remotes.find(({ name }) => name === release.name);
  return (
    <tr>
      <td>
        {release.title} <Caption style={{ whiteSpace: 'nowrap' }}>{release.name}</Caption>
      </td>
      <td>{release.version}</td>
      <td>
        <Stack $gap="none">
          <Status {...STATES[state]} />
          {cause && <Caption>{cause}</Caption>}
          {next && next.entry !== release.entry && (
            <Caption>A reload brings {next.version}.</Caption>
          )}
        </Stack>
      </td>
    </tr>
  );
}

export function About({ onClose }: { onClose: () => void }): ReactElement {
  const config = useConfig();
  const statuses = useRemoteStatuses();
  return (
    <Dialog
      title={`About ${useBranding().name}`}
      onClose={onClose}
      actions={<Button onClick={onClose}>Close</Button>}
    >
      <Facts
        facts={{ Console: CONSOLE_VERSION, Contract: SHELL.contract, Agent: config.agent_version }}
      />
      <Table aria-label="Remotes">
        <thead>
          <tr>
            <th>Part</th>
            <th>Version</th>
            <th>State</th>
          </tr>
        </thead>
        <tbody>
          {statuses.map((status) => (
            <RemoteRow key={status.release.name} {...status} />
          ))}
        </tbody>
      </Table>
    </Dialog>
  );
}
