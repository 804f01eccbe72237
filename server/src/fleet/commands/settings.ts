/** A setting is saved when its command is sent. The command then only follows it to each agent. */
import { policySettings, type SettingKey } from '@redoubt/shared-contracts/agent-settings';
import type { CommandData } from '@redoubt/shared-contracts/commands';
import { COPY_LIMITS } from '@redoubt/shared-contracts/limits';
import type { SettingValue } from '@redoubt/shared-contracts/settings';
import { isWindowsEntry, plainWindowsPath } from '@redoubt/shared-contracts/windows';
import { audit, type Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { json } from '../../core/database/text';
import { isAgent } from '../../core/hosts/keys';
import { badField } from '../../core/http/api-error';
import { plainMessage } from '../../core/http/plain-messages';
import type { Services } from '../../core/services';
import { hostsIn } from '../../policy/editing/hosts';
import { policiesIn } from '../../policy/effective/host-policy';
import { originOf } from '../../policy/layers/layers';
import { changeOrganizationSettings, hasMode, refuseLocked } from '../../policy/settings/changes';
import { layersAt, requireSettingUnchanged, type SettingOwner } from '../../policy/settings/owner';
import type { Recipient } from './queue';

interface SettingChange {
  key: SettingKey;
  value?: SettingValue | null;
  add?: string[];
  remove?: string[];
}

/** A command holds a number as text, since programs that read commands expect no number as `value`. */
function valueToSave({ key, value }: CommandData): SettingValue | null | undefined {
  return key && key in COPY_LIMITS && typeof value === 'string' ? Number(value) : value;
}

/** Letter case does not count in a Windows path. */
function keyOf(entry: string): string {
  return isWindowsEntry(entry) ? plainWindowsPath(entry).toLowerCase() : entry;
}

/** The whole value that a change comes to, for one host or an organization. */
export async function settingToSend(
  tx: Queries,
  owner: SettingOwner,
  { key, value, add = [], remove = [] }: SettingChange,
  expectedRevision: number | undefined,
  now: Date,
): Promise<CommandData> {
  await requireSettingUnchanged(tx, owner, key, expectedRevision, now);
  if (value !== undefined) return { key, value: typeof value === 'number' ? String(value) : value };

  const { layers } = await layersAt(tx, owner, now);
  const inForce = originOf(layers, key).value as string[];
  const all = [...inForce, ...add];
  const [keys, removed] = [all.map(keyOf), remove.map(keyOf)];
  const list = all.filter(
    (entry, index) => keys.indexOf(keyOf(entry)) === index && !removed.includes(keyOf(entry)),
  );
  const problem = policySettings.shape[key].safeParse(list, { error: plainMessage }).error
    ?.issues[0];
  if (problem) throw badField(list.length ? 'data.add' : 'data.remove', problem.message);
  // A host whose list stays as it is goes on inheriting it.
  const inherits = !!owner.agent_id && !layers.agent?.[key] && json(list) === json(inForce);
  return { key, value: inherits ? null : list };
}

export async function saveOrganizationSetting(
  services: Services,
  tx: Queries,
  actor: Actor,
  organizationId: string,
  data: CommandData,
): Promise<void> {
  const [key, value] = [data.key, valueToSave(data)];
  if (!key) return;
  if (value == null) throw badField('data.value', 'An organization needs a value');
  await changeOrganizationSettings(services, tx, actor, organizationId, { [key]: value });
}

/** By agent, the host group whose value for the setting overrides the organization's. */
export async function overridingGroups(
  { now }: Services,
  tx: Queries,
  organizationId: string,
  { key }: CommandData,
): Promise<Map<string, string | undefined>> {
  if (!key) return new Map();
  const policyOf = await policiesIn(tx, organizationId, now());
  const hosts = await hostsIn(tx, [organizationId]);
  return new Map(hosts.map((host) => [host.id, originOf(policyOf(host).layers, key).group]));
}

export async function saveOwnSetting(
  { heldPolls, live, now }: Services,
  tx: Queries,
  actor: Actor,
  agent: Recipient,
  data: CommandData,
): Promise<void> {
  const [key, value] = [data.key, valueToSave(data)];
  const { organization_id, id, hostname, own_settings } = agent;
  if (!key) return;
  await refuseLocked(tx, organization_id, { [key]: value });
  if (json(own_settings[key] ?? null) === json(value)) return;
  await tx
    .updateTable('agents')
    .set({ own_settings: json({ ...own_settings, [key]: value ?? undefined }) })
    .where(isAgent(agent))
    .execute();
  await audit(tx, organization_id, {
    action: hasMode([key]) ? 'agent.mode_changed' : 'agent.updated',
    actor,
    at: now(),
    targetId: id,
    before: { hostname, [key]: own_settings[key] ?? null },
    after: { hostname, [key]: value },
  });
  live.hint('update', 'agent', organization_id, [id]);
  heldPolls.wake(organization_id, [id]);
}
