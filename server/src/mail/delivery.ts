import { randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createTransport, type SendMailOptions, type Transporter } from 'nodemailer';
import type { Queries } from '../database/database';
import type { Services } from '../services';
import { SECOND } from '../time';
import { brandOfMail, type MailBrand } from './brand';
import { refusedAmong, type RefusedRecipient, type Rejections } from './delivery-refusals';
import { render, wordingOf, type Letter, type Notice, type Wording } from './letters';

export interface Mail {
  to: string;
  /** Whose brand it wears, if not that of the reader's own organization. */
  organizationId?: string;
  letter: Letter;
}

/** Leaves after the transaction commits, and keeps no request waiting. */
export function sendMail({ jobs }: Services, tx: Queries, mail: Mail): Promise<void> {
  return jobs.send(tx, 'mail', mail);
}

/** Tells a user that their ways of signing in have changed. */
export async function sendNotice(
  services: Services,
  tx: Queries,
  user: { email: string; email_verified: boolean },
  kind: Notice,
): Promise<void> {
  if (user.email_verified) await sendMail(services, tx, { to: user.email, letter: { kind } });
}

export async function deliver(
  services: Services,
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

/** Sends one mail now. Resolves to the recipients that the server refused, and throws if it took none. */
export async function transmit(
  { config, now }: Services,
  { sender, link }: MailBrand,
  to: string[],
  { action, items, ...wording }: Wording,
): Promise<RefusedRecipient[]> {
  const content = render({
    ...wording,
    items: items?.map(({ text, url }) => ({ text, url: url && link(url) })),
    action: action && { ...action, url: link(action.url) },
  });
  const message: SendMailOptions = {
    ...content,
    from: sender,
    to: to.map((address) => ({ name: '', address })),
    date: now(),
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
  const { smtpUrl, outbox } = config.mail;
  if (smtpUrl) return refusedAmong(to, await smtpTransport(new URL(smtpUrl)).sendMail(message));
  await writeToOutbox(
    outbox,
    message,
    `To: ${to.join(', ')}\nSubject: ${content.subject}\n\n${content.text}`,
    now(),
  );
  return [];
}

export function smtpTransport(url: URL): Transporter<Rejections> {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const secure = url.protocol === 'smtps:';
  const isLocal = ['localhost', '127.0.0.1', '::1'].includes(host);
  return createTransport({
    host,
    port: Number(url.port) || (secure ? 465 : 587),
    secure,
    auth: url.username
      ? { user: decodeURIComponent(url.username), pass: decodeURIComponent(url.password) }
      : undefined,
    // A password never crosses the network in clear. A relay on this machine needs no certificate.
    requireTLS: !!url.username && !isLocal,
    ignoreTLS: isLocal,
    connectionTimeout: 10 * SECOND,
    greetingTimeout: 15 * SECOND,
    socketTimeout: 30 * SECOND,
  });
}

/** The encoding of a mail breaks long lines, so a plain twin is there to copy the link from. */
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
