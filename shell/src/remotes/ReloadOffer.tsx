import { Button, Row, tokens } from '@redoubt/shared-ui';
import { useState, type ReactNode } from 'react';
import { useSelector } from 'react-redux';
import { styled } from 'styled-components';
import { selectAfterReload, type ServerReleases } from './releases';
import type { RemoteStatus } from './remote-loader';
import { useRemoteStatuses } from './remotes-context';

/** Over the page, since pushing it down would move rows from under the pointer. */
const Bar = styled(Row)`
  position: fixed;
  z-index: 5;
  bottom: ${tokens.spacingVerticalS};
  left: 50%;
  box-sizing: border-box;
  width: max-content;
  max-width: calc(100vw - 16px);
  padding: ${tokens.spacingVerticalS} ${tokens.spacingHorizontalL};
  border: 1px solid ${tokens.colorBrandStroke1};
  border-radius: ${tokens.borderRadiusLarge};
  background: ${tokens.colorNeutralBackground1};
  box-shadow: ${tokens.shadow16};
  translate: -50%;
`;

function describeUpdates(
  { console_version, remotes }: ServerReleases,
  statuses: RemoteStatus[],
): string {
  if (console_version !== CONSOLE_VERSION)
    return `The console is now at version ${console_version}.`;
  const inTab = statuses.map(({ release }) => release);
  return [
    ...remotes
      .filter(({ entry }) => !inTab.some((release) => release.entry === entry))
      .map(({ title, version }) => `${title} is now at version ${version}.`),
    ...inTab
      .filter(({ name }) => !remotes.some((remote) => remote.name === name))
      .map(({ title }) => `${title} has been withdrawn.`),
  ].join(' ');
}

/** The tab keeps working with its current releases, so the user chooses when to reload. */
export function ReloadOffer(): ReactNode {
  const serverReleases = useSelector(selectAfterReload);
  const statuses = useRemoteStatuses();
  const [dismissed, setDismissed] = useState('');
  const updates = serverReleases && describeUpdates(serverReleases, statuses);
  if (!updates || updates === dismissed) return null;
  return (
    <Bar role="status" aria-label="New release">
      {updates}
      <Button size="small" appearance="primary" onClick={() => window.location.reload()}>
        Reload
      </Button>
      <Button size="small" onClick={() => setDismissed(updates)}>
        Later
      </Button>
    </Bar>
  );
}
