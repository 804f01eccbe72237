import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { Button, Callout, Loaded, Stack, TextButton } from '@redoubt/shared-ui';
import {
  DetailDrawer,
  printable,
  SlotActions,
  useRead,
  useSlot,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { DrawerTabList, useCanAct, useDrawerTabs, useVariant } from '../../data';
import { useNoteDraft } from '../actions/use-note-draft';
import { useQueueWording } from '../alerts/wording';
import { ActionControls } from '../definition/ActionControls';
import type { AlertSectionProps, QueueDefinition } from '../definition/definition';
import { offeredActions } from '../definition/offered-actions';
import type { QueueView } from '../definition/view';
import { useFindings } from '../evidence/use-findings';
import { history } from './alert-tabs';

type AlertDrawerProps = QueueDefinition['drawer'] & { id: string; view: QueueView };

function Tabs({
  group,
  view,
  tabs: supplied,
}: Pick<AlertDrawerProps, 'view' | 'tabs'> & { group: AlertGroup }): ReactElement {
  const wording = useQueueWording();
  const variant = useVariant().name;
  const added = useSlot('alert.tab', { ...group, variant });
  const tabs = useDrawerTabs(supplied, group, added);
  const addedTab = added.find(({ key }) => key === tabs.current?.id);
  const draft = useNoteDraft([group]);
  // Keeps the findings cached and current while a tab that does not show them is open.
  useFindings(group);
  const tabOpener: AlertSectionProps['tabOpener'] = (id) =>
    tabs.tabs.some((tab) => tab.id === id) ? () => tabs.select(id) : undefined;
  const openHistory = tabOpener(history.id);
  return (
    <>
      <DrawerTabList {...tabs} label="Parts of the alert" row={group} />
      {group.drill && <Callout>{wording.drillNotice}</Callout>}
      {draft.text && tabs.current?.id !== history.id && (
        <Callout>
          {wording.unsavedNote}{' '}
          {openHistory && (
            <TextButton inline onClick={openHistory}>
              Continue it
            </TextButton>
          )}
        </Callout>
      )}
      <Stack key={group.entity_id} $gap="large">
        {tabs.current?.sections.map((Section, index) => (
          <Section key={index} group={group} view={view} tabOpener={tabOpener} />
        ))}
        {addedTab && <addedTab.Component alert={group} variant={variant} />}
      </Stack>
    </>
  );
}

/** It fetches its own group, so that its link works whichever page the list is on. */
export function AlertDrawer({ id, view, tabs, actions }: AlertDrawerProps): ReactElement {
  const { name: variant, prefix, kind } = useVariant();
  const canAct = useCanAct();
  const source = useRead(
    {
      path: `${prefix}/alerts/grouped/{entity_id}`,
      params: { entity_id: id },
      query: { scope: view.scope },
      quiet: true,
    },
    [kind('alert')],
  );
  const group = source.data;
  const offered = group
    ? offeredActions(actions, group, { state: view.state, mayAct: canAct(group) })
    : [];
  const added = useSlot('alert.action', group && { ...group, variant });
  const buttons = group && offered.length + added.length > 0 && (
    <>
      <ActionControls actions={offered} target={group} view={view}>
        {({ label, primary }, run) => (
          <Button {...(primary ? { appearance: 'primary' } : { size: 'small' })} onClick={run}>
            {label}
          </Button>
        )}
      </ActionControls>
      <SlotActions key={group.entity_id} parts={added} props={{ alert: group, variant }} />
    </>
  );
  return (
    <DetailDrawer
      label="Alert details"
      title={printable(group?.summary ?? 'Alert')}
      actions={buttons}
      onClose={() => view.list.open(null)}
    >
      <Loaded source={source} failed="The alert could not be loaded">
        {(loaded) => <Tabs group={loaded} view={view} tabs={tabs} />}
      </Loaded>
    </DetailDrawer>
  );
}
