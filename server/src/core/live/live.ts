import { CHANNEL_RETIRED, type LiveAction, type LiveKind } from '@redoubt/shared-contracts/live';
import type { Queries } from '../database/database';
import { among } from '../database/queries';
import { SECOND } from '../time';
import { createBatcher } from './batcher';
import { addressHints, listenersOf, type PendingHint } from './channels';
import { hostedPusher } from './hosted-pusher';
import { onPremises, type LiveDependencies } from './on-premises';
import type { Transport } from './transport';

/** A fleet sends these without pause. Kept apart, they neither delay an alert nor keep screens fetching. */
const ROUTINE_KINDS: LiveKind[] = ['poll', 'performance_metrics'];
const ROUTINE_INTERVAL = 3 * SECOND;

export interface Live extends Pick<Transport, 'sign' | 'upgrade'> {
  /** Inside a transaction, the hint leaves only if and when that commits. */
  hint: (action: LiveAction, kind: LiveKind, organizationId: string, entityIds: string[]) => void;
  /** The same for every channel, about what belongs to no one organization. */
  hintAll: (tx: Queries, kind: LiveKind) => Promise<void>;
  /** Renames channels after someone has lost access, as hosted Pusher cannot evict a listener. */
  retireChannels: (tx: Queries, organizationIds: string[]) => Promise<void>;
  stop: () => Promise<void>;
}

export async function startLive(services: LiveDependencies): Promise<Live> {
  const { config, database, log } = services;
  const transport = config.pusher ? hostedPusher(config.pusher) : await onPremises(services);
  // The change is committed and the API is the truth, so a lost hint fails no request.
  const warn = (err: unknown): void => log.warn({ err }, 'Live events could not be sent');
  const send = (hints: PendingHint[]): Promise<void> =>
    addressHints(database.unscoped, hints).then(transport.publish).catch(warn);
  const [news, routine] = [createBatcher(send), createBatcher(send, ROUTINE_INTERVAL)];

  return {
    sign: transport.sign,
    upgrade: transport.upgrade,
    hint(action, kind, organization_id, entity_ids) {
      const batcher = ROUTINE_KINDS.includes(kind) ? routine : news;
      database.afterCommit(() => batcher.add({ action, kind, organization_id, entity_ids }));
    },
    async hintAll(tx, kind) {
      const all = await tx.selectFrom('organizations').select(['id', 'channel_epoch']).execute();
      const events = [...(await listenersOf(tx, all))].flatMap(([organization_id, listeners]) =>
        listeners.map(({ channel }) => ({
          channel,
          name: 'update',
          data: { hints: [{ kind, organization_id, entity_ids: [] }] },
        })),
      );
      database.afterCommit(() => void transport.publish(events).catch(warn));
    },
    async retireChannels(tx, organizationIds) {
      const retired = await tx
        .updateTable('organizations')
        .set((eb) => ({ channel_epoch: eb('channel_epoch', '+', 1) }))
        .where(among('id', organizationIds))
        .returning((eb) => ['id', eb('channel_epoch', '-', 1).as('channel_epoch')])
        .execute();
      const events = [...(await listenersOf(tx, retired)).values()].flat().map(({ channel }) => ({
        channel,
        name: CHANNEL_RETIRED,
        data: { hints: [] },
      }));
      database.afterCommit(() => void transport.publish(events).catch(warn));
    },
    async stop() {
      await Promise.all([news.stop(), routine.stop()]);
      await transport.close();
    },
  };
}
