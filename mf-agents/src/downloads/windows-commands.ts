/** The commands that Downloads shows for Windows. They read the same in cmd, a batch file and PowerShell. */
import { usesPlainHttp, type InstallChoices } from './commands';

/** Within the unpacked zip. */
const AGENT = String.raw`.\node\node.exe agent\redoubt-agent.cjs`;
const installed = (script: string): string =>
  `cmd /c "C:\\Program Files\\Redoubt Agent\\${script}"`;

/** What one of the shells would interpret inside double quotes, or a code page would change. */
const UNSAFE = /[^\w .:/\\'-]|\\$/gu;

/** `--escaped` makes the installer read `{25}` as `%`. */
function escape(text: string): string {
  return text.replace(UNSAFE, (character) => `{${character.codePointAt(0)?.toString(16)}}`);
}

function quote(text: string): string {
  return /^[a-z][\w.:/\\-]*$/i.test(text) ? text : `"${text}"`;
}

export function windowsInstallCommand(
  public_url: string,
  key: string,
  { folder, allowUpgrade, customerId, tags }: InstallChoices,
): string {
  const given = [
    ['--server', public_url],
    ['--key', key],
    ['--customer', customerId],
    ...tags.map((tag) => ['--tag', tag]),
    // Explorer puts quotes around a copied path.
    ['--watch', folder.trim().replace(/^"(.*)"$/s, '$1')],
  ].flatMap(([name, value]) => (value ? [{ name, value }] : []));
  const words = [
    `${AGENT} install`,
    ...given.map(({ name, value }) => `${name} ${quote(escape(value))}`),
    given.some(({ value }) => escape(value) !== value) && '--escaped',
    usesPlainHttp({ public_url, download_base_url: public_url }) && '--allow-plain-http',
    allowUpgrade && '--allow-upgrade',
  ];
  return words.filter(Boolean).join(' ');
}

export const WINDOWS_UPGRADE_COMMAND = `${AGENT} install`;
export const WINDOWS_DRILL_COMMAND = `${installed('redoubt-agent.cmd')} drill ransomware`;
export const WINDOWS_SELF_TEST_COMMAND = `${installed('redoubt-agent.cmd')} self-test`;
export const WINDOWS_UNINSTALL_COMMAND = installed('uninstall.cmd');
