const HIDDEN = '[redacted]';

/** One shell word, with any quoted parts. A quote that is never closed runs to the end. */
const WORD = String.raw`(?:"[^"]*"?|'[^']*'?|\\.|[^\s"';&|\\])+`;
const SECRET_NAME = String.raw`[\w-]{0,40}(?:pass|password|passwd|passphrase|secret|token|key)`;
const SECRET_OPTION = String.raw`(?:--?${SECRET_NAME}|-k|-iv)`;

const IS_SECRET_OPTION = new RegExp(`^${SECRET_OPTION}$`, 'i');
const STARTS_WITH_SECRET = new RegExp(`^(${SECRET_OPTION}=|pass:).+`, 'is');

/** For secrets inside an argument, as in the program text after `sh -c`. */
const SECRETS_IN_TEXT = [
  String.raw`((?:^|\s)${SECRET_OPTION}(?:\s+|=))${WORD}`,
  String.raw`(\bpass:)${WORD}`,
  String.raw`(\b${SECRET_NAME}=)${WORD}`,
  String.raw`(\b(?:Bearer|Basic)\s+)[\w.~+/=-]+`,
  String.raw`(://[^\s/:@]*:)[^\s/@]+(?=@)`,
].map((pattern) => new RegExp(pattern, 'gi'));

/** There, options also look like `/password:…` and `-Password:…`. */
const SECRETS_ON_WINDOWS = [
  new RegExp(String.raw`(^[/-]${SECRET_NAME}:).+`, 'gis'),
  new RegExp(String.raw`(\s[/-]${SECRET_NAME}:)${WORD}`, 'gi'),
  ...SECRETS_IN_TEXT,
];

/** The arguments as one line, without the passwords and keys that can be recognised. */
export function redactedCommandLine(args: string[], isWindows = false): string {
  const secrets = isWindows ? SECRETS_ON_WINDOWS : SECRETS_IN_TEXT;
  return args
    .map((argument, index) => {
      if (IS_SECRET_OPTION.test(args[index - 1] ?? '')) return HIDDEN;
      const redacted = STARTS_WITH_SECRET.test(argument)
        ? argument.replace(STARTS_WITH_SECRET, `$1${HIDDEN}`)
        : secrets.reduce((text, secret) => text.replace(secret, `$1${HIDDEN}`), argument);
      if (isWindows)
        return /^$|[\s"]/.test(redacted) ? `"${redacted.replaceAll('"', '\\"')}"` : redacted;
      return /^$|[\s'"]/.test(redacted) ? `'${redacted.replaceAll("'", `'\\''`)}'` : redacted;
    })
    .join(' ');
}
