/** From the install command's options to the settings that are saved. */
import fs from 'node:fs';
import { Failure, systemCause } from '../../../failure';
import { typedPath } from '../../../paths';
import { PROGRAM_FOLDER } from '../locations';
import { AUTHORITY_FILE, type Settings } from '../service/settings';

export interface InstallOptions {
  server?: string;
  key?: string;
  keyFile?: string;
  customer?: string;
  tag?: string[];
  watch?: string[];
  allowUpgrade?: boolean;
  allowIsolation?: boolean;
  upgradeTimeout?: string;
  allowPlainHttp?: boolean;
  caFile?: string;
  proxy?: string;
  escaped?: boolean;
  force?: boolean;
  check?: boolean;
}

function unescape(text: string): string {
  return text.replace(/\{([0-9a-f]{1,6})\}/gi, (escape, hex: string) => {
    const code = parseInt(hex, 16);
    if (code === 0 || code > 0x10ffff) throw new Failure(`${escape} is not a character.`);
    return String.fromCodePoint(code);
  });
}

/** No quoting is the same in cmd, a batch file and PowerShell, so `{25}` may stand for `%`. */
export function unescaped(options: InstallOptions): InstallOptions {
  if (!options.escaped) return options;
  const plain = (value: unknown): unknown =>
    typeof value === 'string' ? unescape(value) : Array.isArray(value) ? value.map(plain) : value;
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [name, plain(value)]));
}

export function readAuthority(file: string): Buffer {
  try {
    return fs.readFileSync(typedPath(file));
  } catch (error) {
    throw new Failure(`Cannot read ${file}: ${systemCause(error)}. Check --ca-file.`);
  }
}

/** A service would not otherwise see the proxy that enrolment went through. */
function proxyVariables(): Record<string, string> {
  const names = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'REDOUBT_AGENT_PROXY'];
  return Object.fromEntries(
    names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
  );
}

/** Naming the server starts afresh. Otherwise what is given adds to what was saved. */
export function settle(given: InstallOptions, saved: Settings | undefined): Settings {
  const before =
    given.server === undefined ? saved : { options: [], environment: proxyVariables() };
  if (!before)
    throw new Failure(`Nothing is installed in ${PROGRAM_FOLDER}. Give --server and --key.`);
  const words = [
    ...before.options,
    given.server !== undefined && `--server=${given.server}`,
    // The service starts in another folder. An empty one is left for the agent to refuse.
    ...(given.watch ?? []).map((folder) => `--watch=${folder.trim() && typedPath(folder)}`),
    given.allowUpgrade && '--allow-upgrade',
    given.upgradeTimeout !== undefined && `--upgrade-timeout=${given.upgradeTimeout}`,
    given.allowPlainHttp && '--allow-plain-http',
    given.caFile !== undefined && `--ca-file=${AUTHORITY_FILE}`,
  ].filter((word) => typeof word === 'string');
  // Without repeats, and with only the last value of an option that takes just one.
  const byName = new Map(
    words.map((word) => [word.startsWith('--watch=') ? word : word.split('=')[0], word]),
  );
  return {
    options: [...byName.values()].sort(),
    environment: {
      ...before.environment,
      ...(given.proxy && { REDOUBT_AGENT_PROXY: given.proxy }),
    },
  };
}
