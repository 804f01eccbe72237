import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './run';

/** A new private authority, and a server's certificate from it for a name such as `IP:127.0.0.1`. */
export function privateCertificate(name: string, cwd = scratchFolder()) {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2';
  for (const rest of [
    '-subj /CN=Authority -keyout ca.key -out ca.pem',
    `-subj /CN=Server -addext subjectAltName=${name} -CA ca.pem -CAkey ca.key -keyout key.pem -out cert.pem`,
  ])
    execFileSync('openssl', `${request} ${rest}`.split(' '), { cwd, stdio: 'pipe' });
  const [key, cert] = ['key.pem', 'cert.pem'].map((file) => readFileSync(join(cwd, file), 'utf8'));
  return { key, cert, authorityFile: join(cwd, 'ca.pem') };
}
