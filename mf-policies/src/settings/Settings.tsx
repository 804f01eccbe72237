import { EditRegular } from '@fluentui/react-icons/svg/edit';
import { LockClosedRegular } from '@fluentui/react-icons/svg/lock-closed';
import type { ResolvedSetting, EffectiveSettings } from '@redoubt/shared-contracts/settings';
import { Caption, Muted, Row, useHost, useOrganization, useSearchParams } from '@redoubt/shared-ui';
import {
  DataTable,
  IconButton,
  plural,
  printable,
  Select,
  useRead,
  useWidth,
  type Column,
} from '@redoubt/shared-ui/workbench';
import { useRef, useState, type ReactElement } from 'react';
import { styled } from 'styled-components';
import { useCollection } from '../editing/collections';
import { PolicyPage } from '../PolicyPage';
import { useSharing } from '../editing/sharing';
import { Overrides } from './Overrides';
import { SettingDialog, sourceOf, type SettingsLayer } from './SettingDialog';
import { inWords, sourceInWords, WORDING } from './wording';

const Wrapped = styled.span`
  display: block;
  padding-block: 4px;
  white-space: normal;
  overflow-wrap: anywhere;

  svg {
    vertical-align: -2px;
  }
`;

/** Below this many pixels, a value's origin goes under it. */
const ROOM_FOR_ORIGIN = 560;

interface Line {
  entity_id: string;
  label: string;
  value: string;
  origin: string;
  isFixed: boolean;
  setting?: ResolvedSetting;
}

function linesOf({ settings, keep_audit_days }: EffectiveSettings, place: SettingsLayer): Line[] {
  const lines = settings
    .filter(({ key }) => key in WORDING)
    .map((setting): Line => ({
      entity_id: setting.key,
      label: WORDING[setting.key].label,
      value: inWords(setting.key, setting.value),
      origin: `${sourceInWords(setting)}${setting.locked ? ' (locked by the provider)' : ''}`,
      isFixed: setting.locked,
      setting,
    }));
  if (place.hostgroup_id ?? place.agent_id) return lines;
  const audit = { label: 'Keep the audit trail', value: plural(keep_audit_days, 'day') };
  return [
    ...lines,
    { ...audit, entity_id: 'audit', origin: "The server's operator", isFixed: true },
  ];
}

function layerInUrl(url: URLSearchParams, isProvider: boolean): SettingsLayer {
  if (isProvider && url.get('layer') === 'provider') return { layer: 'provider' };
  const [hostgroup_id, agent_id] = [url.get('hostgroup_id'), url.get('agent_id')];
  return agent_id ? { agent_id } : hostgroup_id ? { hostgroup_id } : {};
}

export function Settings(): ReactElement {
  const { navigate } = useHost();
  const { name, role, organization_type, managed_by_name } = useOrganization();
  const [url] = useSearchParams();
  const isProvider = organization_type === 'mssp';
  const place = layerInUrl(url, isProvider);
  const effective = useRead({ path: '/settings', query: place }, ['policy', 'agent']);
  const groups = useCollection('/hostgroup');
  const host = useRead(
    place.agent_id !== undefined && {
      path: '/agents/{agent_id}',
      params: { agent_id: place.agent_id },
      quiet: true,
    },
    ['agent'],
  ).data;
  const [editing, setEditing] = useState<ResolvedSetting>();

  const chooser = useRef<HTMLLabelElement>(null);
  const isNarrow = useWidth(chooser) < ROOM_FOR_ORIGIN;

  const chosen = new URLSearchParams(place).toString();
  const places = new Map([
    ['', isProvider ? `${name}'s own hosts` : name],
    ...(isProvider ? [['layer=provider', `the clients of ${name}`] as const] : []),
    ...(groups.data ?? []).map(
      (group) =>
        [
          `hostgroup_id=${group.entity_id}`,
          `the ${group.shared ? 'shared ' : ''}host group ${group.name}`,
        ] as const,
    ),
    ...(place.agent_id
      ? [[chosen, host ? `the host ${printable(host.name ?? host.hostname)}` : 'one host'] as const]
      : []),
  ]);
  const { isInherited } = useSharing();
  const isProviders = groups.data?.some(
    (group) => group.entity_id === place.hostgroup_id && isInherited(group),
  );
  const canEdit = ({ setting, isFixed }: Line): boolean =>
    role === 'admin' &&
    !!setting &&
    !place.agent_id &&
    !isProviders &&
    (!isFixed || place.layer === 'provider');

  const originOf = ({ origin, isFixed, setting }: Line): ReactElement => (
    <>
      {isFixed && <LockClosedRegular />}{' '}
      {isFixed || setting?.source === sourceOf(place) ? origin : <Muted>{origin}</Muted>}
    </>
  );

  const columns: Column<Line>[] = [
    {
      id: 'label',
      header: 'Setting',
      width: 200,
      grow: true,
      cell: ({ label }) => <Wrapped>{label}</Wrapped>,
    },
    {
      id: 'value',
      header: 'Value',
      width: 200,
      grow: true,
      cell: (line) => (
        <Wrapped>
          {line.value}
          {isNarrow && <Caption as="div">{originOf(line)}</Caption>}
          {line.setting && <Overrides setting={line.setting} />}
        </Wrapped>
      ),
    },
    {
      id: 'origin',
      header: 'Comes from',
      width: 280,
      grow: true,
      cell: (line) => <Wrapped>{originOf(line)}</Wrapped>,
    },
    {
      id: 'edit',
      header: 'Edit',
      unlabelled: true,
      bare: true,
      width: 40,
      cell: (line) =>
        canEdit(line) && (
          <IconButton
            size="small"
            label={`Edit ${line.label}`}
            icon={<EditRegular />}
            onClick={() => setEditing(line.setting)}
          />
        ),
    },
  ];

  return (
    <PolicyPage>
      <Row as="label" ref={chooser}>
        Settings for
        <Select
          value={chosen}
          style={{ maxWidth: '100%' }}
          onChange={(_event, { value }) => navigate(`/settings-policy?${value}`)}
        >
          {[...places].map(([query, label]) => (
            <option key={query} value={query}>
              {label}
            </option>
          ))}
        </Select>
      </Row>
      {isProviders && (
        <Muted as="p">
          Only {managed_by_name} can change these. A value that you set for {name}, a group of your
          own or a host overrides them.
        </Muted>
      )}
      <DataTable
        key={chosen}
        label="Settings"
        columns={columns.filter(({ id }) => !isNarrow || id !== 'origin')}
        rows={effective.data && linesOf(effective.data, place)}
        source={effective}
        empty={null}
        onOpen={role === 'admin' ? (line) => canEdit(line) && setEditing(line.setting) : undefined}
      />
      {editing && (
        <SettingDialog
          setting={editing}
          place={place}
          targetName={places.get(chosen) ?? name}
          onClose={() => setEditing(undefined)}
        />
      )}
    </PolicyPage>
  );
}
