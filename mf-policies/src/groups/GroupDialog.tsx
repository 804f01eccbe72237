import { hostLabel } from '@redoubt/shared-contracts/alert-labels';
import type { BodyOf } from '@redoubt/shared-contracts/api';
import type { HostGroup } from '@redoubt/shared-contracts/host-groups';
import { Callout, Caption, Clipped, TextField, useForm } from '@redoubt/shared-ui';
import {
  CheckboxField,
  FieldPair,
  FormDialog,
  plural,
  printable,
  SelectField,
  useAlertOnlyPreview,
  useRead,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { commaList } from '../editing/lines';
import { Lines, Preview } from '../editing/Preview';
import { useSharing } from '../editing/sharing';
import { useEdit } from '../editing/use-edit';
import type { EditorProps } from '../editing/use-row-actions';
import { useDebounced } from '../editing/use-debounced';
import { HostPicker } from './HostPicker';
import { membershipInWords } from './wording';

const KINDS = [
  {
    value: 'rule',
    label: 'A rule',
    description:
      'A new agent that fits joins by itself. Every filled field must fit, with any of its values.',
  },
  { value: 'list', label: 'A list of hosts' },
] as const;

interface Values
  extends
    Pick<HostGroup, 'name' | 'kind' | 'agent_ids' | 'shared'>,
    Record<'hostnames' | 'systems' | 'tags', string> {}

function valuesOf(group?: HostGroup): Values {
  const {
    name = '',
    kind = 'rule',
    agent_ids = [],
    hostnames = [],
    systems = [],
    tags = [],
    shared = false,
  } = group ?? {};
  return {
    name,
    kind,
    agent_ids,
    shared,
    hostnames: hostnames.join(', '),
    systems: systems.join(', '),
    tags: tags.join(', '),
  };
}

type Membership = BodyOf<'POST', '/hostgroup/preview'>;

function membershipOf({ kind, agent_ids, hostnames, systems, tags, shared }: Values): Membership {
  if (kind === 'list') return { kind, agent_ids, shared: false };
  return {
    kind,
    shared,
    hostnames: commaList(hostnames),
    systems: commaList(systems),
    tags: commaList(tags),
  };
}

const bodyOf = (values: Values): Membership & { name: string } => ({
  name: values.name,
  ...membershipOf(values),
});

function Members({ membership }: { membership: Membership }): ReactElement {
  const { debounced } = useDebounced(membership);
  const isEmpty = !Object.values(debounced).some(
    (values) => Array.isArray(values) && values.length > 0,
  );
  const source = useRead(
    !isEmpty && { method: 'POST', path: '/hostgroup/preview', body: debounced, quiet: true },
    ['agent'],
    { keepPrevious: true },
  );
  return (
    <Preview title="Members" source={source} idle={isEmpty && 'None yet.'}>
      {({ total, members }) => (
        <>
          <span>{total === 0 ? 'No host fits yet.' : plural(total, 'host')}</span>
          <Lines label="Hosts in the group">
            {members.map((host) => (
              <li key={host.entity_id}>
                <Clipped title={host.hostname}>{printable(hostLabel(host))}</Clipped>
                <Caption as={Clipped}>{printable(host.organization_name ?? host.system)}</Caption>
              </li>
            ))}
          </Lines>
        </>
      )}
    </Preview>
  );
}

export function GroupDialog({ row, onClose }: EditorProps<HostGroup>): ReactElement {
  const { canShare } = useSharing();
  const { save, notice } = useEdit('/hostgroup', {
    row,
    valuesOf: (group) => bodyOf(valuesOf(group)),
    createBody: (values) => values,
    updateBody: (changed) => changed,
    beforeUpdate: (changed, { entity_id }): Promise<void> =>
      preview.confirm([{ hostgroup: { ...changed, entity_id } }]),
    describe: (group) => ({
      Name: group.name,
      Members: membershipInWords(group),
      Shared: group.shared ? 'Yes' : 'No',
    }),
    onSaved: onClose,
  });
  const form = useForm({
    initial: valuesOf(row),
    validate: ({ name }) => ({ name: !name.trim() && 'Enter a name' }),
    onSubmit: (values): Promise<void> => save(bodyOf(values)),
  });
  const membership = membershipOf(form.values);
  const preview = useAlertOnlyPreview(
    row ? [{ hostgroup: { ...membership, entity_id: row.entity_id } }] : [],
  );
  return (
    <FormDialog
      title={row ? `Edit ${row.name}` : 'New host group'}
      form={form}
      submitLabel={row ? 'Save' : 'Create'}
      onClose={onClose}
    >
      {notice}
      <TextField {...form.field('name')} label="Name" autoComplete="off" />
      <SelectField {...form.field('kind')} label="Chosen by" options={KINDS} />
      {form.values.kind === 'list' ? (
        <HostPicker {...form.field('agent_ids')} />
      ) : (
        <>
          <TextField
            {...form.field('hostnames')}
            label="Host names"
            hint="As the hosts report them, with commas between. * is any text: web-*, *.lab.example"
            autoComplete="off"
          />
          <FieldPair>
            <TextField
              {...form.field('systems')}
              label="Systems"
              hint="linux, windows, Ubuntu 24"
              autoComplete="off"
            />
            <TextField
              {...form.field('tags')}
              label="Tags"
              hint="As given under Agents"
              autoComplete="off"
            />
          </FieldPair>
          {canShare && (
            <CheckboxField
              {...form.field('shared')}
              label="Share with all customers"
              hint="Their hosts that fit join it and take its settings, unless the customer has set its own. Their rules can name it."
            />
          )}
        </>
      )}
      {row?.shared && form.values.kind === 'list' && (
        <Callout intent="warning">
          A list cannot be shared, so saving takes this group from your customers.
        </Callout>
      )}
      <Members membership={membership} />
      {preview.notice}
    </FormDialog>
  );
}
