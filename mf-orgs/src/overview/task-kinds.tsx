import { AlertOffRegular } from '@fluentui/react-icons/svg/alert-off';
import { ArrowCircleUpRegular } from '@fluentui/react-icons/svg/arrow-circle-up';
import { BeakerDismissRegular } from '@fluentui/react-icons/svg/beaker-dismiss';
import { DocumentDismissRegular } from '@fluentui/react-icons/svg/document-dismiss';
import { EyeOffRegular } from '@fluentui/react-icons/svg/eye-off';
import { MailWarningRegular } from '@fluentui/react-icons/svg/mail-warning';
import { PlugDisconnectedRegular } from '@fluentui/react-icons/svg/plug-disconnected';
import { ShieldDismissRegular } from '@fluentui/react-icons/svg/shield-dismiss';
import { ShieldErrorFilled, ShieldErrorRegular } from '@fluentui/react-icons/svg/shield-error';
import type { TaskKind } from '@redoubt/shared-contracts/overview';
import type { Tone } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

interface Look {
  label: string;
  tone: Tone;
  icon: ReactElement;
}

export const TASK_KINDS: Record<TaskKind, Look> = {
  incident: { label: 'Incident', tone: 'threat', icon: <ShieldErrorFilled /> },
  more_incidents: { label: 'More incidents', tone: 'threat', icon: <ShieldErrorRegular /> },
  dark_hosts: { label: 'Not reporting', tone: 'warning', icon: <PlugDisconnectedRegular /> },
  silent_source: { label: 'Silent source', tone: 'warning', icon: <PlugDisconnectedRegular /> },
  failed_drills: { label: 'Failed drill', tone: 'warning', icon: <BeakerDismissRegular /> },
  failing_channel: { label: 'Failing channel', tone: 'warning', icon: <AlertOffRegular /> },
  halted_rollout: { label: 'Halted rollout', tone: 'warning', icon: <ArrowCircleUpRegular /> },
  lost_coverage: { label: 'Lost coverage', tone: 'caution', icon: <EyeOffRegular /> },
  cannot_stop: { label: 'Cannot stop', tone: 'caution', icon: <ShieldDismissRegular /> },
  cannot_keep: { label: 'No copies', tone: 'caution', icon: <DocumentDismissRegular /> },
  unsent_report: { label: 'Unsent report', tone: 'neutral', icon: <MailWarningRegular /> },
  outdated_agents: { label: 'Old agents', tone: 'neutral', icon: <ArrowCircleUpRegular /> },
};

/** A newer server may know more kinds. */
export function lookOf(kind: TaskKind): Look {
  return kind in TASK_KINDS ? TASK_KINDS[kind] : { ...TASK_KINDS.lost_coverage, label: 'To do' };
}
