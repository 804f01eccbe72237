import type { OrganizationCommandBody } from '@redoubt/shared-contracts/commands';
import { plural, printable } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { lazyPart, useCustomerNames } from '../../data';
import { CommandForm } from './CommandForm';
import { isSettingCommand, type HostCommand } from './host-commands';
import type { ManySettingsDialogProps } from './ManySettingsDialog';
import { useCommandSender } from './use-command-sender';

// The queue has this dialog too, and never changes a setting.
const OneSettingDialog = lazyPart(
  async () => (await import('./OneSettingDialog')).OneSettingDialog,
);
const ManySettingsDialog = lazyPart(
  async () => (await import('./ManySettingsDialog')).ManySettingsDialog,
);

interface HostCommandDialogProps {
  type: HostCommand;
  hosts: ManySettingsDialogProps['hosts'];
  onClose: () => void;
}

export function HostCommandDialog({ type, hosts, onClose }: HostCommandDialogProps): ReactElement {
  const { toHosts } = useCommandSender();
  const only = hosts.length === 1 ? hosts[0] : undefined;
  const named = only ? printable(only.hostname) : plural(hosts.length, 'host');
  const form = {
    recipients: `${named}, of ${useCustomerNames(hosts)}`,
    onSend: (body: OrganizationCommandBody) => toHosts(body, hosts),
    onClose,
  };
  if (!isSettingCommand(type)) return <CommandForm {...form} type={type} />;
  if (only) return <OneSettingDialog {...form} type={type} host={only} />;
  return <ManySettingsDialog {...form} type={type} hosts={hosts} />;
}
