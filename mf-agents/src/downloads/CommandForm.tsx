import type { ApiKey } from '@redoubt/shared-contracts/api-keys';
import type { AgentRelease } from '@redoubt/shared-contracts/downloads';
import { AGENT_LIMITS } from '@redoubt/shared-contracts/limits';
import {
  Form,
  Row,
  SubmitButton,
  TextField,
  useForm,
  useHost,
  useOrganization,
  useSession,
} from '@redoubt/shared-ui';
import { CheckboxField, SelectField } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { isLoopback } from '../setup/is-loopback';
import { useCreateKey } from '../setup/use-create-key';
import { TRIAL_FOLDER, type InstallChoices, type InstallKind } from './commands';
import { lacksWindowsNode, SupplyWindowsNode, WindowsPreview } from './WindowsPreview';

type System = 'linux' | 'windows';

export interface Enrolment extends InstallChoices {
  /** A short-lived enrolment key, with its secret. */
  key: ApiKey;
  system: System;
}

const DEFAULT_SYSTEM = 'linux' as System;
const OWN_LABEL = 'Agent enrolment';

const SYSTEMS = [
  { value: 'linux', label: 'Linux' },
  { value: 'windows', label: 'Windows (preview)' },
] as const;

const KINDS = [
  {
    value: 'service',
    label: 'As a service',
    description: 'Installed by root in /opt/redoubt-agent. With systemd, it starts with the host.',
  },
  {
    value: 'trial',
    label: 'As a trial, in a terminal',
    description: 'Needs no root. It is kept in ~/.redoubt, and runs until you press Ctrl+C.',
  },
] as const;

function canEnrol({ status, scopes, expires_at }: ApiKey): boolean {
  return (
    status === 'active' &&
    scopes.includes('enroll') &&
    (!expires_at || Date.parse(expires_at) > Date.now())
  );
}

function tagsIn(typed: string): string[] {
  const tags = typed.split(/[,;]/).map((tag) => tag.trim().toLowerCase());
  return [...new Set(tags)].filter(Boolean);
}

function whyTagsRefused(tags: string[]): string | false {
  if (tags.length > AGENT_LIMITS.tags) return `Give at most ${AGENT_LIMITS.tags} tags`;
  return (
    tags.some((tag) => tag.length > AGENT_LIMITS.tag) &&
    `A tag has at most ${AGENT_LIMITS.tag} characters`
  );
}

interface CommandFormProps {
  keys: ApiKey[];
  release: AgentRelease | undefined;
  onCreated: (enrolment: Enrolment) => void;
}

export function CommandForm({ keys, release, onCreated }: CommandFormProps): ReactElement {
  const createKey = useCreateKey();
  const usable = keys.filter(canEnrol);
  const own = useOrganization();
  const customers = useSession().organizations.filter((each) => each.managed_by === own.entity_id);
  // A console on a loopback address is most likely a trial.
  const defaultKind: InstallKind = isLoopback(useHost().config.public_url) ? 'trial' : 'service';
  const form = useForm({
    initial: {
      system: DEFAULT_SYSTEM,
      kind: defaultKind,
      trialFolder: TRIAL_FOLDER,
      serviceFolder: '',
      windowsFolder: '',
      customerId: '',
      tags: '',
      allowIsolation: false,
      allowUpgrade: false,
      parentId: usable.find(({ label }) => label === OWN_LABEL)?.entity_id ?? '',
    },
    validate: ({ tags }) => ({ tags: whyTagsRefused(tagsIn(tags)) }),
    async onSubmit({
      kind,
      trialFolder,
      serviceFolder,
      windowsFolder,
      tags,
      parentId,
      ...choices
    }) {
      const parent =
        usable.find(({ entity_id }) => entity_id === parentId) ??
        (await createKey({ label: OWN_LABEL, scopes: ['enroll'] }));
      const linux = { kind, folder: kind === 'trial' ? trialFolder : serviceFolder };
      onCreated({
        ...choices,
        ...(choices.system === 'windows' ? { kind: 'service', folder: windowsFolder } : linux),
        tags: tagsIn(tags),
        key: await createKey({ parentId: parent.entity_id }),
      });
    },
  });
  const isWindows = form.field('system').value === 'windows';
  const isTrial = !isWindows && form.field('kind').value === 'trial';
  const systemField = <SelectField {...form.field('system')} label="System" options={SYSTEMS} />;
  if (isWindows && release && lacksWindowsNode(release)) {
    return (
      <Form form={form}>
        {systemField}
        <SupplyWindowsNode />
      </Form>
    );
  }
  return (
    <Form form={form}>
      {systemField}
      {isWindows && <WindowsPreview />}
      {customers.length > 0 && (
        <SelectField
          {...form.field('customerId')}
          label="Customer"
          hint="The organization that the host will report to."
          options={[
            { value: '', label: `None: it is a host of ${own.name}` },
            ...customers.map(({ entity_id, name }) => ({ value: entity_id, label: name })),
          ]}
        />
      )}
      {!isWindows && <SelectField {...form.field('kind')} label="How to run it" options={KINDS} />}
      <TextField
        {...form.field(isWindows ? 'windowsFolder' : isTrial ? 'trialFolder' : 'serviceFolder')}
        label="Folder to watch"
        hint={`${isTrial ? 'The suggested one is made for you. ' : ''}Leave it empty to watch the organization's usual folders.`}
        autoComplete="off"
      />
      <TextField
        {...form.field('tags')}
        label="Tags"
        hint="Optional, with commas between them. Host groups can choose hosts by tag."
        autoComplete="off"
      />
      {usable.length > 0 && (
        <SelectField
          {...form.field('parentId')}
          label="API key"
          hint="The command gets a short-lived key made from this one, which ends with it."
          options={[
            ...usable.map(({ entity_id, label }) => ({ value: entity_id, label })),
            { value: '', label: 'A new key' },
          ]}
        />
      )}
      {!isTrial && !isWindows && (
        <CheckboxField
          {...form.field('allowIsolation')}
          label="Allow isolation"
          hint="Analysts can then cut the host off from everything but this console. It needs nftables."
        />
      )}
      <CheckboxField
        {...form.field('allowUpgrade')}
        label="Allow upgrades"
        hint="Admins can then upgrade the agent from this console. Whoever controls this server can then run code on the host."
      />
      <Row>
        <SubmitButton form={form}>Create the command</SubmitButton>
      </Row>
    </Form>
  );
}
