import type {
  IncidentDetails,
  IncidentHost,
  SentCommands,
} from '@redoubt/shared-contracts/incidents';
import { AppLink, Callout, Caption, useForm, useHost } from '@redoubt/shared-ui';
import {
  CheckboxField,
  FormDialog,
  plural,
  printable,
  SelectField,
  useChange,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { canSuspend, isCleared, obstacleOf } from './host-plan';
import { LeftOutHosts } from './LeftOutHosts';

const DURATIONS = [
  { value: '60', label: '1 hour' },
  { value: '240', label: '4 hours' },
  { value: '1440', label: '1 day' },
  { value: '10080', label: '7 days' },
];
const MAX_NAMED = 8;

function namesOf(hosts: IncidentHost[]): string {
  const names = printable(
    hosts
      .slice(0, MAX_NAMED)
      .map(({ hostname }) => hostname)
      .join(', '),
  );
  return hosts.length > MAX_NAMED ? `${names} and ${hosts.length - MAX_NAMED} more` : names;
}

function describeSent({ commands: { suspend, isolate }, left_out }: SentCommands): string {
  const asked = [
    suspend && `suspend ${plural(suspend, 'process', 'processes')}`,
    isolate && `isolate ${plural(isolate, 'host')}`,
  ].filter(Boolean);
  const sent =
    asked.length > 0
      ? `Commands to ${asked.join(' and to ')} are on the way.`
      : 'No command was sent.';
  return left_out.length > 0
    ? `${sent} ${plural(left_out.length, 'host')} could not get all that was asked.`
    : sent;
}

interface ContainDialogProps {
  incident: IncidentDetails;
  /** It is opened from somewhere other than the incident's page. */
  linksToIncident?: boolean;
  onClose: () => void;
}

/** One confirmation for all of an incident's hosts. It acts on those that it shows. */
export function ContainDialog({
  incident,
  linksToIncident,
  onClose,
}: ContainDialogProps): ReactElement {
  const { entity_id, number, organization_id: organization, organization_name } = incident;
  const { notify, navigate } = useHost();
  const change = useChange('incident', 'command');
  const hosts = incident.hosts.filter((host) => !isCleared(host));
  const suspending = hosts.filter(canSuspend);
  const isolable = hosts.filter((host) => !host.cannot_isolate);
  const page = `/incidents/${entity_id}`;

  const form = useForm({
    initial: { isolate: false, minutes: '240' },
    async onSubmit({ isolate, minutes }) {
      const sent = await change({
        path: '/incidents/{entity_id}/contain',
        params: { entity_id },
        organization,
        body: {
          agent_ids: hosts.map(({ agent_id }) => agent_id),
          isolate: isolate ? { minutes: Number(minutes) } : undefined,
        },
        quiet: true,
      });
      notify({
        kind: sent.host_count > 0 ? 'success' : 'info',
        title: sent.host_count > 0 ? undefined : 'Acknowledged',
        message: describeSent(sent),
        action: linksToIncident ? { label: 'Follow', run: () => navigate(page) } : undefined,
      });
      onClose();
    },
  });
  const { isolate } = form.values;
  const reached = hosts.filter((host) => canSuspend(host) || (isolate && !host.cannot_isolate));
  const away = reached.filter(({ status }) => status !== 'online');
  const processes = suspending.reduce((sum, host) => sum + host.running_processes, 0);
  const guesses = suspending.flatMap(({ guessed_programs, hostname }) =>
    guessed_programs.length > 0 ? `${guessed_programs.join(', ')} on ${hostname}` : [],
  );
  const leftOut = hosts.flatMap((host) => {
    const reason = obstacleOf(host, isolate);
    return reason ? { hostname: host.hostname, reason } : [];
  });
  const notIsolated = hosts.flatMap(({ hostname, cannot_isolate: reason }) =>
    isolate && reason && !leftOut.some((each) => each.hostname === hostname)
      ? { hostname, reason }
      : [],
  );

  return (
    <FormDialog
      title={`Contain incident #${number} at ${organization_name}`}
      form={form}
      submitLabel={
        reached.length > 0 ? `Contain ${plural(reached.length, 'host')}` : 'Acknowledge only'
      }
      onClose={onClose}
    >
      {linksToIncident && (
        <span>
          This alert is part of{' '}
          <AppLink inline to={page}>
            {printable(incident.title)}
          </AppLink>
          .
        </span>
      )}
      <span>
        {processes > 0
          ? `This suspends ${plural(processes, 'process', 'processes')} on ${namesOf(suspending)}. A suspended process does nothing until it is resumed or killed.`
          : 'No process is left that can be suspended from here.'}
      </span>
      {guesses.length > 0 && (
        <Callout intent="warning" title="Only a guess at the writer, but suspended too:">
          {printable(guesses.join('; '))}.
        </Callout>
      )}
      <CheckboxField
        {...form.field('isolate')}
        disabled={isolable.length === 0}
        label={
          isolable.length > 0
            ? `Also isolate ${plural(isolable.length, 'host')}`
            : 'No host can be isolated from here'
        }
        hint={
          isolable.length > 0
            ? `Cuts ${namesOf(isolable)} off from everything but this console.`
            : [...new Set(hosts.map((host) => host.cannot_isolate))].join(' ')
        }
      />
      {isolate && <SelectField {...form.field('minutes')} label="For" options={DURATIONS} />}
      {away.length > 0 && (
        <Callout intent="warning" title="Not online:">
          {namesOf(away)}. The commands wait an hour for them.
        </Callout>
      )}
      <LeftOutHosts
        title={`This cannot contain ${plural(leftOut.length, 'host')}.`}
        hosts={leftOut}
      />
      <LeftOutHosts
        title={`This cannot isolate ${plural(notIsolated.length, 'host')}.`}
        hosts={notIsolated}
      />
      {leftOut.length > 0 && (
        <Caption>Contain those by other means, and tick them on the checklist.</Caption>
      )}
    </FormDialog>
  );
}
