/** The shell commands that Downloads shows. They run as pasted, in any folder, in sh, bash or zsh. */
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';

export const TRIAL_FOLDER = '~/redoubt-trial';
const AGENT = '~/.redoubt/bin/redoubt-agent';

/** Makes text one word that the shell does not interpret. */
function quote(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Drops the quotes that a file manager puts around a copied path, and lets `~` keep its meaning. */
function folderWord(typed: string): string {
  const folder = typed.trim().replace(/^(["'])(.*)\1$/s, '$2');
  if (folder === '~' || folder === '~/') return '~';
  if (folder.startsWith('~/')) return `~/${quote(folder.slice(2))}`;
  return quote(folder.startsWith('-') ? `./${folder}` : folder);
}

export function isPlainHttpBeyondLoopback(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  return protocol === 'http:' && !isLoopback(hostname);
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** With no folder, the agent watches those of the organization's policy. */
export function startCommand(
  { public_url, download_base_url }: Pick<ConsoleConfig, 'public_url' | 'download_base_url'>,
  key: string,
  folder: string,
): string {
  const run = [
    `${AGENT} run --server ${quote(public_url)} --key ${quote(key)}`,
    // For root the default lies elsewhere; this keeps all that the command makes in one folder.
    '--state-dir ~/.redoubt/agent',
    folder.trim() && `--watch ${folderWord(folder)}`,
    isPlainHttpBeyondLoopback(public_url) && '--allow-plain-http',
  ];
  return [
    `curl -fsS --create-dirs -o ${AGENT} ${quote(`${download_base_url}/redoubt-agent`)}`,
    `chmod +x ${AGENT}`,
    // Only our own suggestion is made: a mistyped folder must fail, not be watched empty.
    folder.trim() === TRIAL_FOLDER && `mkdir -p ${TRIAL_FOLDER}`,
    run.filter(Boolean).join(' '),
  ]
    .filter(Boolean)
    .join(' &&\n');
}

export const DRILL_COMMAND = `${AGENT} drill ransomware`;
