/** Reads a line as a POSIX shell would, as far as that can be done without running it. */
import { normalisePath } from '../allow-list/paths';

export interface Word {
  text: string;
  /** It holds a variable, a wildcard or `~`, so the program is given some other text. */
  isExpanded: boolean;
}

export interface ShellCommand {
  /** The program and its arguments, without the launchers and variables before them. */
  words: Word[];
  /** The file after `<`. */
  input?: Word;
  /** Undefined where it is not known. */
  folder?: string;
}

export interface ShellLine {
  commands: ShellCommand[];
  /** False if it has a part that is not followed here, which may start more. */
  isComplete: boolean;
}

interface Launcher {
  /** The next word is this option's value. */
  valued?: RegExp;
  /** With these, what it starts, or where, is not as the rest of the line says. */
  opaque?: RegExp;
  /** How many words of its own come after the options. */
  operands?: number;
}

/** These only start the next program, which is what a host then sees. */
const LAUNCHERS = new Map<string, Launcher>(
  Object.entries({
    command: { opaque: /^-[vV]/ },
    doas: { valued: /^-[uC]$/, opaque: /^-s/ },
    env: { valued: /^(-u|--unset)$/, opaque: /^(-[a-z]*[CS]|--chdir|--split)/ },
    exec: { valued: /^-a$/ },
    ionice: { valued: /^(-[cn]|--class|--classdata)$/ },
    nice: { valued: /^(-n|--adjustment)$/ },
    nohup: {},
    setsid: {},
    stdbuf: { valued: /^(-[ioe]|--input|--output|--error)$/ },
    sudo: {
      valued: /^(-[EHnbS]*[ugpCT]|--user|--group|--prompt)$/,
      opaque: /^(-[EHnbS]*[isDRel]|--login|--shell|--ch)/,
    },
    time: { valued: /^(-[fo]|--format|--output)$/ },
    timeout: { valued: /^(-[ks]|--kill-after|--signal)$/, operands: 1 },
  }),
);

/** The shell does these itself, so no program starts. */
const BUILT_IN = /^(\.|:|\[|cd|echo|exit|export|false|printf|set|source|test|true|umask|wait)$/;
const KEYWORD =
  /^(!|\{|\}|alias|case|do|done|elif|else|esac|eval|fi|for|function|if|popd|pushd|then|trap|until|while)$/;
const ASSIGNMENT = /^\w+=/;

const TOKEN =
  /(?<comment>#.*)|(?<redirection>\d*(?:<<<?|<[&>]?|>[>&|]?)|&>>?)|(?<separator>[;&|\n()])|(?:"(?:\\.|[^"\\])*"?|'[^']*'?|\\[^]?|[^\s"'\\;&|<>()])+/g;
const QUOTED = /"((?:\\.|[^"\\])*)"?|'([^']*)'?|\\([^])/g;

function wordOf(token: string): Word {
  const text = token.replace(
    QUOTED,
    (_all, double?: string, single?: string, escaped?: string) =>
      double?.replace(/\\([$`"\\])/g, '$1') ?? single ?? escaped?.replace('\n', '') ?? '',
  );
  const active = token.replace(QUOTED, (_all, double?: string) =>
    /[$`]/.test(double ?? '') ? '$' : '_',
  );
  return { text, isExpanded: /^~|[$`*?[{]/.test(active) };
}

/** Undefined if a launcher hides what it starts. */
function withoutLaunchers(words: Word[]): Word[] | undefined {
  let index = 0;
  const current = (): string => words[index]?.text ?? '';
  for (;;) {
    while (ASSIGNMENT.test(current())) index += 1;
    const launcher = LAUNCHERS.get(current().replace(/^(\/usr)?\/bin\//, ''));
    if (!launcher) return words.slice(index);
    index += 1;
    while (current().startsWith('-')) {
      if (launcher.opaque?.test(current())) return undefined;
      index += launcher.valued?.test(current()) ? 2 : 1;
    }
    index += launcher.operands ?? 0;
  }
}

/** Undefined for a relative path from a folder that is not known. */
export function pathFrom(folder: string | undefined, path: string): string | undefined {
  if (path.startsWith('/')) return normalisePath(path);
  return folder?.startsWith('/') ? normalisePath(`${folder}/${path}`) : undefined;
}

function splitCommands(line: string): ShellCommand[] {
  let command: ShellCommand = { words: [] };
  const commands = [command];
  let redirected: string | undefined;
  for (const { 0: token, groups = {} } of line.matchAll(TOKEN)) {
    if (groups.comment) continue;
    if (groups.separator) commands.push((command = { words: [] }));
    else if (redirected && /^0?<$/.test(redirected)) command.input = wordOf(token);
    else if (!redirected && !groups.redirection) command.words.push(wordOf(token));
    redirected = groups.redirection;
  }
  return commands;
}

export function readShellLine(line: string, startFolder: string | undefined): ShellLine {
  const unquoted = line.replace(QUOTED, (_all, double?: string) =>
    /\$\(|`/.test(double ?? '') ? '`' : '_',
  );
  let isComplete = !/[`()]|<</.test(unquoted);
  let folder = startFolder;
  const commands: ShellCommand[] = [];
  for (const command of splitCommands(line)) {
    const words = withoutLaunchers(command.words);
    const [program, argument] = words ?? [];
    if (!words || KEYWORD.test(program?.text ?? '')) isComplete = false;
    else if (program?.text === 'cd') {
      const isPlain = argument && !argument.isExpanded && !argument.text.startsWith('-');
      folder = isPlain ? pathFrom(folder, argument.text) : undefined;
    } else if (program && !BUILT_IN.test(program.text))
      commands.push({ ...command, words, folder });
  }
  return { commands, isComplete };
}
