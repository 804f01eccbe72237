/** Everyday work. Each runs in a watched copy of the corpus, and `$HOME` is a folder beside it. */
export interface Ordinary {
  name: string;
  needs?: string[];
  /** Runs before the agent starts, so that what it makes counts as long-lived. */
  prepare?: string;
  script: string;
  decoys?: boolean;
}

export const OPENSSL = 'openssl enc -aes-256-cbc -pbkdf2 -iter 1 -pass pass:scratch';
