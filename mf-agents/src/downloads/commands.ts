/** The shell commands that Downloads shows. They run as pasted, in any folder, in sh, bash or zsh. */
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import { isLoopback } from '../setup/is-loopback';

/** A `service` is a permanent install by root. A `trial` is installed in a home folder and runs in a terminal. */
export type InstallKind = 'service' | 'trial';

export interface InstallChoices {
  kind: InstallKind;
  /** Empty for the folders of the organization's policy. */
  folder: string;
  allowIsolation: boolean;
  allowUpgrade: boolean;
  /** For a provider's key: the customer that the host belongs to, if not to the provider itself. */
  customerId?: string;
  tags: string[];
}

type Addresses = Pick<ConsoleConfig, 'public_url' | 'download_base_url'>;

export const TRIAL_FOLDER = '~/redoubt-trial';
const TRIAL_PREFIX = '~/.redoubt';
const AGENTS = {
  service: 'sudo /opt/redoubt-agent/bin/redoubt-agent',
  trial: `${TRIAL_PREFIX}/bin/redoubt-agent`,
};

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

export function usesPlainHttp({ public_url, download_base_url }: Addresses): boolean {
  return [public_url, download_base_url].some(
    (address) => address.startsWith('http:') && !isLoopback(address),
  );
}

export function installCommand(
  addresses: Addresses,
  key: string,
  { kind, folder, allowIsolation, allowUpgrade, customerId, tags }: InstallChoices,
): string {
  const { public_url, download_base_url } = addresses;
  const words = [
    `curl -fsSL ${quote(`${download_base_url}/install.sh`)} |`,
    kind === 'service' && 'sudo',
    `sh -s -- --server ${quote(public_url)} --key ${quote(key)}`,
    download_base_url !== `${public_url}/downloads` && `--from ${quote(download_base_url)}`,
    customerId && `--customer ${quote(customerId)}`,
    ...tags.map((tag) => `--tag ${quote(tag)}`),
    folder.trim() && `--watch ${folderWord(folder)}`,
    usesPlainHttp(addresses) && '--allow-plain-http',
    kind === 'service' && allowIsolation && '--allow-isolation',
    allowUpgrade && '--allow-upgrade',
    kind === 'trial' && `--prefix ${TRIAL_PREFIX} --foreground`,
  ];
  const install = words.filter(Boolean).join(' ');
  // Only the suggested folder is created: a mistyped one must fail, not be created and watched.
  return folder.trim() === TRIAL_FOLDER ? `mkdir -p ${TRIAL_FOLDER} &&\n${install}` : install;
}

export const drillCommand = (kind: InstallKind): string => `${AGENTS[kind]} drill ransomware`;
export const uninstallCommand = (kind: InstallKind): string => `${AGENTS[kind]}-setup --uninstall`;
export const UPGRADE_COMMAND = `${AGENTS.service}-setup`;
