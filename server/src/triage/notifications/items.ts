/** What a message tells. It is stored, and webhooks receive it, so fields are only ever added. */
import { severity, type Severity } from '@redoubt/shared-contracts/findings';
import type { NotificationBatch, NotificationItem } from '../../core/database/tables/notifications';

export const EMPTY_BATCH: NotificationBatch = { items: [], alerts: 0, silent_agents: 0 };

const MAX_ITEMS = 10;

export function rank(level: Severity): number {
  return severity.options.indexOf(level) + 1;
}

/** Any real alert outweighs a drill or a silence. */
export function weightOf(news: NotificationItem): number {
  return news.kind === 'alert' && !news.drill ? rank(news.severity) : 0;
}

/** The field of a batch that counts each kind. */
export const COUNTERS = {
  alert: 'alerts',
  silent_agent: 'silent_agents',
  silent_source: 'silent_sources',
  failed_drill: 'failed_drills',
} as const;

export function sizeOf(batch: NotificationBatch): number {
  return Object.values(COUNTERS).reduce((sum, counter) => sum + (batch[counter] ?? 0), 0);
}

export function addToBatch(
  earlier: NotificationBatch,
  news: NotificationItem[],
): NotificationBatch {
  const batch = {
    ...earlier,
    items: [...earlier.items, ...news]
      .sort((one, other) => weightOf(other) - weightOf(one))
      .slice(0, MAX_ITEMS),
  };
  for (const { kind } of news) batch[COUNTERS[kind]] = (batch[COUNTERS[kind]] ?? 0) + 1;
  return batch;
}
