import type { NotificationBatch } from '../../../core/database/tables/notifications';
import type { Customer, Message } from '../message';

/** What every format is made from. */
export interface Notification {
  /** The same in every attempt, so that a receiver can tell a repeat. */
  id: string;
  at: Date;
  news: NotificationBatch;
  message: Message;
  customer: Customer;
  publicUrl: string;
}

export interface Post {
  headers: Record<string, string>;
  body: string;
}

export function jsonPost(payload: unknown): Post {
  return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(payload) };
}
