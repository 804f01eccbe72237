import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { SMTPServer } from 'smtp-server';

export interface Mail {
  to: string;
  raw: string;
  subject: string;
  text: string;
  html: string;
  /** The link that carries a token, if the mail has one. */
  link?: string;
}

function decode(encoded: string, encoding = ''): string {
  if (/^b/i.test(encoding)) return Buffer.from(encoded, 'base64').toString();
  if (!/^q/i.test(encoding)) return encoded;
  const bytes = encoded
    .replaceAll('=\r\n', '')
    .replace(/=([0-9A-F]{2})/g, (_all, hex) => String.fromCharCode(parseInt(hex, 16)));
  return Buffer.from(bytes, 'latin1').toString();
}

/** Reads the two-part messages that the server writes. */
export function readMail(raw: string, to = ''): Mail {
  function part(type: string): string {
    const pattern = `Content-Type: text/${type}[^]*?Encoding: (\\S+)\r\n\r\n([^]*?)\r\n----_`;
    const [, encoding, body = ''] = new RegExp(pattern).exec(raw) ?? [];
    return decode(body, encoding).replaceAll('\r\n', '\n');
  }
  const subject = (/^Subject: (.*)$/m.exec(raw.replace(/\r\n(?=[ \t])/g, ''))?.[1] ?? '').replace(
    /=\?UTF-8\?([QB])\?(.*?)\?=(\s(?==\?))?/gi,
    (_all, encoding, word) => decode(word.replaceAll('_', ' '), encoding),
  );
  const plain = part('plain');
  const link = /^http\S+\?token=\S+$/m.exec(plain)?.[0];
  return { to, raw, subject, text: plain, html: part('html'), link };
}

/** A real SMTP server that asks for a password. With `tls` it offers STARTTLS, or is `secure` from the start. */
export async function startInbox(tls?: { key: string; cert: string; secure?: boolean }) {
  const password = 'p@ss/word';
  const mails: Mail[] = [];
  const sessions: { greeting: string; secure: boolean }[] = [];
  const taken = new Set<Mail>();
  const toRefuse = new Set<string>();
  const unknown = new Set<string>();
  const server = new SMTPServer({
    ...tls,
    disabledCommands: tls ? [] : ['STARTTLS'],
    allowInsecureAuth: !tls,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: (auth, _session, done) =>
      auth.password === password ? done(null, { user: auth.username }) : done(new Error('Wrong')),
    onRcptTo({ address }, _session, done) {
      const refuse = (responseCode: number, text: string) =>
        done(Object.assign(new Error(text), { responseCode }));
      if (unknown.has(address)) refuse(550, 'No such user');
      else if (toRefuse.delete(address)) refuse(451, 'Busy');
      else done();
    },
    async onData(stream, { envelope, hostNameAppearsAs, secure }, done) {
      sessions.push({ greeting: hostNameAppearsAs, secure });
      const raw = await text(stream);
      mails.push(...envelope.rcptTo.map(({ address }) => readMail(raw, address)));
      done();
    },
  });
  // A server that is stopped in mid-delivery resets its connection.
  server.on('error', () => undefined);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.server.address() as AddressInfo;

  /** The oldest mail to the address that fits and has not been taken yet. */
  async function next(to: string, fits: (mail: Mail) => unknown = () => true): Promise<Mail> {
    for (let tries = 0; tries < 1600; tries++) {
      const mail = mails.find((one) => one.to === to && !taken.has(one) && fits(one));
      if (mail) {
        taken.add(mail);
        return mail;
      }
      await sleep(25);
    }
    throw new Error(`No such mail came for ${to}`);
  }

  return {
    settings: {
      REDOUBT_SMTP_URL: `${tls?.secure ? 'smtps' : 'smtp'}://redoubt:${encodeURIComponent(password)}@127.0.0.1:${port}`,
    },
    mails,
    /** How each mail came. */
    sessions,
    next,
    /** Passes over notices, which have no link. */
    nextLink: async (to: string) => (await next(to, (mail) => mail.link)).link!,
    /** With 451. */
    refuseOnce: (to: string) => void toRefuse.add(to),
    /** With 550. */
    refuseAlways: (to: string) => void unknown.add(to),
    stop: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}

export type Inbox = Awaited<ReturnType<typeof startInbox>>;
