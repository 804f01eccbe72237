/** A setting is saved when its command is sent. The command then only follows it to each agent. */
import type { SettingKey } from '@redoubt/shared-contracts/agent-settings';
import type { CommandData } from '@redoubt/shared-contracts/commands';
import { isAgent } from '../agents/lock';
import { MODE_SETTINGS } from '../agents/policy';
import { audit, type Actor } from '../audit/audit';
import type { Queries } from '../database/database';
import type { Row } from '../database/tables';
import { json } from '../database/text';
import { badField } from '../http/refusal';
import type { Services } from '../services';
import type { Recipient } from './queue';

function isMode(key: SettingKey): boolean {
  return Object.values<SettingKey>(MODE_SETTINGS).includes(key);
}

export async function saveOrganizationSetting(
  { heldPolls, live, now }: Services,
  tx: Queries,
  actor: Actor,
  organization: Row<'organizations'>,
  { key, value }: CommandData,
): Promise<void> {
  if (!key || json(organization[key]) === json(value)) return;
  if (value == null) throw badField('data.value', 'An organization needs a value');
  const { id } = organization;
  await tx
    .updateTable('organizations')
    .set({ [key]: value })
    .where('id', '=', id)
    .execute();
  await audit(tx, id, {
    action: isMode(key) ? 'organization.mode_changed' : 'organization.agent_setting_changed',
    actor,
    at: now(),
    targetId: id,
    before: { [key]: organization[key] },
    after: { [key]: value },
  });
  live.hint('update', 'organization', id, [id]);
  live.hint('update', 'agent', id, []);
  heldPolls.wake(id);
}

export async function saveOwnSetting(
  { heldPolls, live, now }: Services,
  tx: Queries,
  actor: Actor,
  agent: Recipient,
  { key, value }: CommandData,
): Promise<void> {
  const { organization_id, id, hostname, own_settings } = agent;
  if (!key || json(own_settings[key] ?? null) === json(value)) return;
  await tx
    .updateTable('agents')
    .set({ own_settings: json({ ...own_settings, [key]: value ?? undefined }) })
    .where(isAgent(agent))
    .execute();
  await audit(tx, organization_id, {
    action: isMode(key) ? 'agent.mode_changed' : 'agent.updated',
    actor,
    at: now(),
    targetId: id,
    before: { hostname, [key]: own_settings[key] ?? null },
    after: { hostname, [key]: value },
  });
  live.hint('update', 'agent', organization_id, [id]);
  heldPolls.wake(organization_id, [id]);
}
