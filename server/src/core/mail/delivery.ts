import { randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createTransport, type SendMailOptions } from 'nodemailer';
import type { ServingConfig } from '../config/config';
import type { Database, Queries } from '../database/database';
import type { RefusedRecipient } from '../database/tables/notifications';
import type { Jobs, Queue } from '../jobs/jobs';
import { brandOfMail, type MailBrand } from './brand';
import { refusedAmong } from './delivery-refusals';
import { rethrowWithRemedy, smtpTransport } from './smtp';
import { render, wordingOf, type MailTemplate, type Notice, type Wording } from './templates';

export interface Mail {
  to: string;
  /** Whose brand it has, if not that of the recipient's own organization. */
  organizationId?: string;
  letter: MailTemplate;
}

/** Makes a mail one of several that belong together. The ids are ours, and become Message-IDs. */
export interface MailThread {
  id: string;
  /** Oldest first. */
  earlier: string[];
  /** In place of the mail's own. */
  subject?: string;
}

export const mailQueue: Queue<Mail> = { name: 'mail' };

/** Leaves after the transaction commits, and keeps no request waiting. */
export function sendMail({ jobs }: { jobs: Jobs }, tx: Queries, mail: Mail): Promise<void> {
  return jobs.send(tx, mailQueue, mail);
}

/** Tells a user that their ways of signing in have changed. */
export async function sendNotice(
  services: { jobs: Jobs },
  tx: Queries,
  user: { email: string; email_verified: boolean },
  kind: Notice,
): Promise<void> {
  if (user.email_verified) await sendMail(services, tx, { to: user.email, letter: { kind } });
}

export async function deliver(
  services: { config: ServingConfig; database: Database; now: () => Date },
  { to, organizationId, letter }: Mail,
): Promise<void> {
  const brand = await brandOfMail(services, to, organizationId);
  await transmit(
    services,
    brand,
    [to],
    wordingOf(letter, brand.productName, services.config.publicUrl),
  );
}

/** Ticketing systems drop mail that is marked Auto-Submitted, so a thread only asks for no automatic replies. */
function threadFields({ id, earlier }: MailThread, publicUrl: string): SendMailOptions {
  const messageId = (each: string): string => `<${each}@${new URL(publicUrl).hostname}>`;
  const references = earlier.map(messageId);
  return {
    messageId: messageId(id),
    inReplyTo: references.at(-1),
    references,
    headers: { 'X-Auto-Response-Suppress': 'OOF, AutoReply' },
  };
}

/** Sends one mail now. Resolves to the recipients that the server refused, and throws if it took none. */
export async function transmit(
  { config, now }: { config: ServingConfig; now: () => Date },
  { sender, link }: MailBrand,
  to: string[],
  { action, items, ...wording }: Wording,
  thread?: MailThread,
): Promise<RefusedRecipient[]> {
  const content = render({
    ...wording,
    subject: thread?.subject ?? wording.subject,
    items: items?.map(({ text, url }) => ({ text, url: url && link(url) })),
    action: action && { ...action, url: link(action.url) },
  });
  const message: SendMailOptions = {
    ...content,
    from: sender,
    to: to.map((address) => ({ name: '', address })),
    date: now(),
    headers: { 'Auto-Submitted': 'auto-generated' },
    ...(thread && threadFields(thread, config.publicUrl)),
  };
  const { smtpUrl, outbox } = config.mail;
  if (smtpUrl) {
    const sending = smtpTransport(new URL(smtpUrl), config).sendMail(message);
    return refusedAmong(to, await sending.catch(rethrowWithRemedy));
  }
  await writeToOutbox(
    outbox,
    message,
    `To: ${to.join(', ')}\nSubject: ${content.subject}\n\n${content.text}`,
    now(),
  );
  return [];
}

/** The encoding of a mail breaks long lines, so a plain-text copy is there to copy the link from. */
async function writeToOutbox(
  folder: string,
  message: SendMailOptions,
  plain: string,
  at: Date,
): Promise<void> {
  const composer = createTransport({ streamTransport: true, newline: 'windows' });
  const composed = await composer.sendMail(message);
  const file = join(folder, `${at.toISOString().replace(/[-:.]/g, '')}-${randomUUID()}`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(`${file}.txt`, plain, { mode: 0o600 });
  await writeFile(`${file}.part`, composed.message, { mode: 0o600 });
  await rename(`${file}.part`, `${file}.eml`);
}
