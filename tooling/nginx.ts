/** The files in `deploy`, with our ports and a certificate of their own, under a real nginx on loopback. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from './programs';

export interface NginxOptions {
  /** The repository. */
  root: string;
  /** For the configuration and the certificate, `fullchain.pem`. */
  folder: string;
  port: number;
  /** The two servers, as host and port. */
  upstreams: string[];
  /** In place of the settings that the deployment page gives for the main file. */
  mainSettings?: string;
}

/** Returns the function that stops it. One worker, since any one may get every connection. */
export function startNginx({
  root,
  folder,
  port,
  upstreams,
  mainSettings,
}: NginxOptions): () => Promise<unknown> {
  const certificate =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1';
  const files = '-keyout privkey.pem -out fullchain.pem';
  execFileSync('openssl', `${certificate} ${files}`.split(' '), { cwd: folder, stdio: 'pipe' });
  const read = (file: string): string => readFileSync(join(root, file), 'utf8');
  const main = mainSettings ?? /```nginx\n([^`]+)```/.exec(read('docs/deployment.md'))?.[1];
  const site = read('deploy/nginx.conf')
    .replace(/127\.0\.0\.1:400(\d)/g, (_all, number: string) => upstreams[Number(number) - 1] ?? '')
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/ssl/redoubt', folder);
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const whole = `daemon off; pid nginx.pid; ${main} http { access_log off; ${scratch.join(' ')}\n${site} }`;
  writeFileSync(join(folder, 'nginx.conf'), whole);
  const words = ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log'];
  const nginx = spawn(findProgram('nginx') ?? '/usr/sbin/nginx', words, { stdio: 'ignore' });
  const exited = once(nginx, 'exit');
  return () => {
    nginx.kill();
    return exited;
  };
}
