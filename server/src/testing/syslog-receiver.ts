import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { startSyslogNg } from '../../../tooling/syslog-ng';
import { privateCertificate } from './certificates';
import { eventually } from './eventually';
import { listenOnLoopback } from './ports';
import { scratchFolder } from './run';

/** The real syslog-ng, over TLS. With `clientAuthority`, the file of one, it asks for a client certificate. */
export async function syslogReceiver(clientAuthority?: string) {
  const folder = scratchFolder();
  const { key, cert, authorityFile } = privateCertificate('IP:127.0.0.1');
  writeFileSync(join(folder, 'key.pem'), key);
  writeFileSync(join(folder, 'cert.pem'), cert);
  const probe = createServer();
  const port = await listenOnLoopback(probe);
  await new Promise((resolve) => probe.close(resolve));

  const output = join(folder, 'received.log');
  const clients = clientAuthority
    ? `peer-verify(required-trusted) ca-file("${clientAuthority}")`
    : 'peer-verify(optional-untrusted)';
  const configuration = `
    log {
      source {
        syslog(ip("127.0.0.1") port(${port}) transport("tls") log-msg-size(8192) keep-hostname(yes) use-dns(no)
          tls(key-file("${folder}/key.pem") cert-file("${folder}/cert.pem") ${clients}));
      };
      destination { file("${output}" template("$FACILITY.$LEVEL $PROGRAM $MSGID $MSG\\n")); };
      flags(flow-control);
    };`;
  let running: ReturnType<typeof startSyslogNg> | undefined;
  const text = () => (existsSync(output) ? readFileSync(output, 'utf8') : '');

  return {
    settings: {
      kind: 'syslog_tls',
      address: `127.0.0.1:${port}`,
      ca_certificate: readFileSync(authorityFile, 'utf8'),
    },
    async start() {
      // A kill can leave half a line.
      writeFileSync(output, text().slice(0, text().lastIndexOf('\n') + 1));
      running = startSyslogNg(folder, configuration);
      const { pid } = running;
      await eventually(() =>
        expect(readFileSync(join(folder, 'syslog-ng.pid'), 'utf8')).toBe(`${pid}\n`),
      );
    },
    /** It reads no more, while the kernel still takes what is sent to it. */
    freeze: () => process.kill(running!.pid!, 'SIGSTOP'),
    kill: () => running?.stop(),
    hasReceived: (part: string) => text().includes(part),
    messages: () =>
      text()
        .split('\n')
        .slice(0, -1)
        .map((line) => {
          const [, priority, program, type, json] = /^(\S+) (\S+) (\S+) (.*)$/.exec(line)!;
          return { priority, program, type, json, event: JSON.parse(json!) };
        }),
  };
}
