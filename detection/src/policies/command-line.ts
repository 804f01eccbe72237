/** Where in its command line an interpreter is told what to run. */

interface Syntax {
  option: RegExp;
  /** The program's text or a module's name follows, and no script. */
  inline?: RegExp;
  /** The next word is this option's value. */
  valued?: RegExp;
  /** The next word is the script. */
  file?: RegExp;
  /** A script that is named anywhere in a command, by its extension. */
  mentioned?: RegExp;
}

const DASH = /^-/;

const PLAIN: Syntax = { option: DASH, inline: /^-e?$/ };

const SYNTAXES = new Map<string, Syntax>(
  Object.entries({
    shell: {
      option: /^[-+]/,
      inline: /^-(?=[a-zA-Z]*$).*[cs]/,
      valued: /^([-+][a-zA-Z]*[oO]|--rcfile|--init-file)$/,
    },
    python: {
      option: DASH,
      inline: /^-([bBdEiIOPqsSuvx]*[cm]|$)/,
      valued: /^-[bBdEiIOPqsSuvx]*[WX]$/,
    },
    perl: { option: DASH, inline: /^-([\dalnpstTuUwWX]*[eE]|$)/, valued: /^-I$/ },
    ruby: { option: DASH, inline: /^-([\dadlnpsvwW]*e|$)/, valued: /^-[CEIr]$/ },
    node: {
      option: DASH,
      inline: /^(-[pe]{0,2}$|--(eval|print)\b)/,
      valued: /^(-[rC]|--(require|import|loader|experimental-loader|conditions|env-file))$/,
    },
    php: { option: DASH, inline: /^-[arS]$/, valued: /^-[cdz]$/, file: /^(-f|--file)$/ },
    powershell: {
      option: /^(-|\/[a-z]+$)/i,
      inline: /^[-/](c(om[a-z]*|o)?|ec?|en[a-z]*)$/i,
      valued: /^[-/](ep|ex[a-z]*|w[a-z]*|v[a-z]*|(in|out)put[a-z]*|(con|psc|set)[a-z]*)$/i,
      file: /^[-/]f(i|il|ile)?$/i,
      mentioned: /\.ps1$/i,
    },
    cmd: { option: /^\//, inline: /^\/[ckr]/i, mentioned: /\.(bat|cmd)$/i },
    'script-host': { option: /^\/(\/|[a-z]+(:|$))/i },
    plain: PLAIN,
  }),
);

export interface ProgramSource {
  script?: string;
  /** The option that gave the program in another way. */
  inline?: string;
}

/** The first word is the program. An empty answer: it reads its input, or waits at a prompt. */
export function programSource(syntaxName: string, words: string[]): ProgramSource {
  const { option, inline, valued, file, mentioned } = SYNTAXES.get(syntaxName) ?? PLAIN;
  const mentionIn = (rest: string[]): string | undefined =>
    mentioned &&
    rest
      .flatMap((word) => (isOnePath(word) ? word : splitCommandLine(word, true)))
      .map((word) => word.replace(/^['&(]+|[');]{1,8}$/g, ''))
      .find((word) => mentioned.test(word));

  for (let index = 1; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word === '--' || file?.test(word)) return { script: words[index + 1] };
    if (inline?.test(word)) return { inline: word, script: mentionIn(words.slice(index + 1)) };
    if (valued?.test(word)) index += 1;
    else if (!option.test(word)) {
      // Windows PowerShell takes a bare word as the start of a command.
      const isScript = !mentioned || word.startsWith('/');
      return { script: isScript ? word : mentionIn(words.slice(index)) };
    }
  }
  return {};
}

/** `sh < job.sh` runs a script as much as `sh job.sh` does. */
export function readsScriptFromInput({ script, inline }: ProgramSource): boolean {
  return !script && (!inline || /^-s?$/.test(inline));
}

function isOnePath(word: string): boolean {
  return /^([a-z]:[\\/]|\\\\|\.{0,2}[\\/])/i.test(word) && /\.(ps1|bat|cmd)$/i.test(word);
}

const WINDOWS_WORD = /(?:"[^"]*"?|(?<!\S)'[^']*'|[^\s"])+/g;
const POSIX_WORD = /(?:"[^"]*"?|'[^']*'?|\\.?|[^\s"'\\])+/gs;
const POSIX_QUOTING = /"([^"]*)"?|'([^']*)'?|\\(.)/gs;

/** The words of a command line, without their quotes. On Windows a backslash escapes nothing. */
export function splitCommandLine(line: string, isWindows: boolean): string[] {
  if (!isWindows)
    return (line.match(POSIX_WORD) ?? []).map((word) => word.replace(POSIX_QUOTING, '$1$2$3'));
  // `cmd /c ""C:\a b\c.bat" x"` wraps a whole command in one more pair of quotes.
  const unwrapped = line.replace(/(\s\/[ck]\s)"(".*)"$/is, '$1$2');
  return (unwrapped.match(WINDOWS_WORD) ?? []).map((word) =>
    word.replaceAll('"', '').replace(/^'(.*)'$/s, '$1'),
  );
}
