import { AddRegular } from '@fluentui/react-icons/svg/add';
import { LockClosedRegular } from '@fluentui/react-icons/svg/lock-closed';
import type { NotificationChannel } from '@redoubt/shared-contracts/notifications';
import { AppLink, Button, EmptyState, useOrganization, useSearchParams } from '@redoubt/shared-ui';
import { CodeBlock, Dialog, Page, Tab, TabList } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { Destinations } from '../siem/Destinations';
import { Channels } from './Channels';
import { DeliveryLog } from './DeliveryLog';
import { ChannelDialog } from './dialog/ChannelDialog';

interface NotificationsProps {
  title: string;
  /** The alert queue that links here. */
  queuePath: string;
}

/** One set of channels serves both variants, and each channel chooses the variants that it covers. */
function Notifications({ title, queuePath }: NotificationsProps): ReactElement {
  const { entity_id, role } = useOrganization();
  const [url, setUrl] = useSearchParams();
  const part = ['log', 'siem'].find((name) => name === url.get('part')) ?? 'channels';
  const [isAddingDestination, setAddingDestination] = useState(false);
  const [editing, setEditing] = useState<{ channel?: NotificationChannel }>();
  const [secret, setSecret] = useState<string>();
  const closeSecret = (): void => setSecret(undefined);
  if (role === 'viewer')
    return (
      <EmptyState icon={<LockClosedRegular />} title="Notifications are for analysts and admins" />
    );

  function onSaved(saved: NotificationChannel): void {
    setEditing(undefined);
    setSecret(saved.secret);
  }
  const tabs = (
    <TabList
      size="small"
      aria-label="Parts"
      selectedValue={part}
      onTabSelect={(_event, { value }) => setUrl({ org: entity_id, part: String(value) })}
    >
      <Tab value="channels">Channels</Tab>
      <Tab value="log">Delivery log</Tab>
      <Tab value="siem">SIEM</Tab>
    </TabList>
  );
  const actions = (
    <>
      <AppLink to={queuePath} button="secondary">
        Back to the alerts
      </AppLink>
      {role === 'admin' && part === 'siem' && (
        <Button
          appearance="primary"
          icon={<AddRegular />}
          onClick={() => setAddingDestination(true)}
        >
          Add a destination
        </Button>
      )}
      {role === 'admin' && part !== 'siem' && (
        <Button appearance="primary" icon={<AddRegular />} onClick={() => setEditing({})}>
          Add a channel
        </Button>
      )}
    </>
  );
  return (
    <Page title={title} summary={tabs} actions={actions}>
      {part === 'channels' && <Channels onChange={(channel) => setEditing({ channel })} />}
      {part === 'log' && <DeliveryLog />}
      {part === 'siem' && (
        <Destinations
          isAdding={isAddingDestination}
          onAddingEnded={() => setAddingDestination(false)}
        />
      )}
      {editing && (
        <ChannelDialog {...editing} onSaved={onSaved} onClose={() => setEditing(undefined)} />
      )}
      {secret && (
        <Dialog
          title="The signing secret"
          onClose={closeSecret}
          actions={
            <Button appearance="primary" onClick={closeSecret}>
              Done
            </Button>
          }
        >
          Give it to the receiver, which checks the webhook-signature header with it. It is not
          shown again.
          <CodeBlock label="Signing secret" text={secret} />
        </Dialog>
      )}
    </Page>
  );
}

export function RansomwareNotifications(): ReactElement {
  return <Notifications title="Notifications" queuePath="/alerts" />;
}

export function WiperNotifications(): ReactElement {
  return <Notifications title="Wiper notifications" queuePath="/wiper/alerts" />;
}
