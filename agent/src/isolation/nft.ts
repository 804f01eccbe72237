import { execFile } from 'node:child_process';
import { errorCode, Failure } from '../failure';

const PATIENCE_MS = 20_000;

/** Runs nftables commands as one transaction. */
export function nft(script: string): Promise<void> {
  // A service's search path may lack the administrator's folders.
  const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, LC_ALL: 'C' };
  return new Promise((resolve, reject) => {
    const child = execFile(
      'nft',
      ['-f', '-'],
      { env, timeout: PATIENCE_MS },
      (error, _, errors) => {
        if (!error) return resolve();
        const cause = /Error: (.*)/.exec(errors)?.[1] ?? (errors.trim() || error.message);
        reject(
          new Failure(
            errorCode(error) === 'ENOENT'
              ? 'nft was not found. Install the nftables package.'
              : `nft failed: ${cause}. It needs root, and a kernel with nftables.`,
          ),
        );
      },
    );
    child.stdin?.on('error', () => undefined).end(script);
  });
}
