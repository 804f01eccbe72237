/** An agent that the real installer puts under a scratch prefix, with no service. */
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { INSTALLER, mirrorOfOldAgent } from './releases';
import { afterTest, eventually, scratchFolder } from './scratch';

export type InstalledHost = ReturnType<typeof scratchHost>;

/** Whatever runs under its prefix is stopped when the test ends. */
export function scratchHost(home = scratchFolder()) {
  const prefix = join(home, 'a prefix');
  const folder = scratchFolder();
  const state = join(prefix, 'var/redoubt-agent');
  const lib = join(prefix, 'lib/redoubt-agent');
  const program = join(prefix, 'bin/redoubt-agent');

  const run = (file: string, words: string[], env: Record<string, string> = {}) =>
    new Promise<{ code: unknown; output: string }>((resolve) => {
      const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, ...env } };
      execFile(file, words, options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, output: stdout + stderr }),
      );
    });
  const agent = (...words: string[]) => run(program, [...words, '--state-dir', state]);
  afterTest(() => agent('stop'));

  return {
    home,
    prefix,
    lib,
    state,
    /** An empty folder to watch. */
    folder,
    run,
    /** Runs one of the installed agent's own commands. */
    agent,
    log: () => fs.readFileSync(join(prefix, 'var/redoubt-agent.log'), 'utf8'),
    install: (...words: string[]) =>
      run('sh', [INSTALLER, '--prefix', prefix, '--no-service', ...words]),
    /** Resolves to the agent's status, once it watches. */
    watching: () =>
      eventually(async () => {
        const [status] = JSON.parse((await agent('status', '--json')).output);
        if (!status.folders) throw new Error('The agent does not watch yet.');
        return status;
      }),
    id: (): string =>
      JSON.parse(fs.readFileSync(join(state, 'agent.json'), 'utf8')).enrollment.agent_id,
    /** Every file, link and folder of the installation, with its inode and its time of change. */
    listing: () =>
      execFileSync('find', ['bin', 'etc', 'lib', '-printf', '%p %i %C@\\n'], {
        cwd: prefix,
        encoding: 'utf8',
      }),
  };
}

interface OldAgentOptions {
  /** For the installer, after `--allow-upgrade`. */
  options?: string[];
  /** The self-contained download, and not the one that uses the host's Node. */
  withNode?: boolean;
  host?: InstalledHost;
}

/** A running agent of `OLD_VERSION` that may upgrade itself, and watches the host's `folder`. */
export async function installOldAgent(
  server: string,
  key: string,
  { options = [], withNode, host = scratchHost() }: OldAgentOptions = {},
) {
  const from = await mirrorOfOldAgent({ withNode });
  const { code, output } = await host.install(
    ...['--server', server, '--key', key, '--from', from, '--watch', host.folder],
    ...['--allow-upgrade', ...options],
  );
  if (code !== 0) throw new Error(`The installer failed: ${output}`);
  await host.watching();
  return host;
}
