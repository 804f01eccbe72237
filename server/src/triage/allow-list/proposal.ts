/** The conditions with which Allow starts, for an alert. */
import { scriptFile } from '@redoubt/detection';
import { programLabel } from '@redoubt/shared-contracts/alert-labels';
import type { AllowProposal } from '@redoubt/shared-contracts/allow-list';
import type { ProcessDetails } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import type { Services } from '../../core/services';
import { isWholePath } from '../../policy/allow-rules/pasted-text';
import { readGroup, type Queue } from '../alerts/queue';
import {
  generalKind,
  intermediaryKind,
  launcherKind,
  shortName,
  touches,
  WINDOWS_SYSTEM,
  WRITABLE,
} from './program-kinds';

const MAX_NAME_LENGTH = 200;

function nameOf({ path, name }: ProcessDetails): string {
  return shortName(path ?? name ?? '');
}

function isSystemTool(process: ProcessDetails): boolean {
  if (scriptFile(process)) return false;
  return !!generalKind(nameOf(process)) || touches(process.path ?? '', WINDOWS_SYSTEM);
}

/** The nearest ancestor that has a job of its own, past the shells and wrappers in between. */
function responsibleParent(parents: ProcessDetails[]): AllowProposal['parent'] {
  const parent = parents.find((each) => scriptFile(each) ?? !intermediaryKind(nameOf(each)));
  if (!parent) return {};
  const { path, sha256, signer } = parent;
  const script = scriptFile(parent);
  if (script) return isWholePath(script) ? { parent_path: script } : {};
  if (launcherKind(nameOf(parent)) || !isWholePath(path ?? '')) return {};
  return { parent_path: path, parent_sha256: sha256, parent_signer: signer };
}

export function proposeEntry(
  { database }: Services,
  queue: Queue,
  alertId: string,
): Promise<AllowProposal> {
  return database.scoped(queue.organizationIds, async (tx) => {
    const alert = await readGroup(tx, queue, alertId);
    const latest = await tx
      .selectFrom('findings')
      .select(sql<ProcessDetails[]>`data -> 'process' -> 'parents'`.as('parents'))
      .where('organization_id', '=', alert.organization_id)
      .where('group_id', '=', alert.id)
      .orderBy('position', 'desc')
      .limit(1)
      .executeTakeFirst();
    const parent = responsibleParent(latest?.parents ?? []);
    const { sha256, path, script } = alert.process;
    // What the alert is grouped by, so that the entry covers all of it and no more.
    const itself = sha256 ? { sha256, script } : { path, script };
    if (alert.remote_client) {
      // An entry cannot name an address. This is as near as it comes, and the preview says so.
      const { user } = alert.remote_client;
      const name = [alert.process_name, user].filter(Boolean).join(' for ');
      const conditions = { ...itself, user, hostname: alert.hostname };
      return { name: name.slice(0, MAX_NAME_LENGTH), conditions, parent: {} };
    }
    const { parent_path } = parent;
    if (!parent_path || !isSystemTool(alert.process))
      return { name: programLabel(alert).slice(0, MAX_NAME_LENGTH), conditions: itself, parent };

    // Paths outlast updates, and will do wherever ordinary users cannot write.
    const tool = path && !touches(path, WRITABLE) ? { path } : itself;
    return {
      conditions: { ...tool, ...(touches(parent_path, WRITABLE) ? parent : { parent_path }) },
      parent,
    };
  });
}
